# Reference gene scores and predictions from R's stats, limma, class, e1071, ranger, nnet and glmnet.
source("tests/reference/common.R")

compute_expected <- function(x, y, x_test, inner_fold) {
  is_binary <- nlevels(y) == 2
  rownames(x) <- rownames(x_test) <- seq_len(nrow(x))
  compute_minus_log_p <- function(has_equal_variances) -log(apply(x, 1, function(gene) oneway.test(gene ~ y, var.equal = has_equal_variances)$p.value))
  compute_uncorrected_h <- function(gene) 12 / (40 * 41) * sum(tapply(rank(gene), y, sum)^2 / table(y)) - 3 * 41
  moderated <- limma::eBayes(limma::lmFit(x, model.matrix(~y))[, -1])
  predict_knn <- function(k) as.integer(class::knn(t(x), t(x_test), y, k)) - 1
  predict_svm <- function(cost) {
    predicted <- predict(e1071::svm(t(x), y, kernel = "linear", cost = cost, scale = FALSE, tolerance = 1e-8), t(x_test), decision.values = TRUE)
    if (is_binary) attr(predicted, "decision.values")[, "0/1"] else as.integer(predicted) - 1
  }
  forest <- ranger::ranger(x = t(x), y = y, num.trees = 40000, seed = 1)
  predict_network <- function(seed) {
    set.seed(seed)
    top_genes <- order(-compute_minus_log_p(TRUE))[1:10]
    standardise_inputs <- function(m) t((m[top_genes, ] - rowMeans(x[top_genes, ])) / apply(x[top_genes, ], 1, sd))
    fit <- nnet::nnet(standardise_inputs(x), if (is_binary) as.integer(y == 0) else nnet::class.ind(y), size = 3, decay = 0.1,
                      entropy = is_binary, softmax = !is_binary, trace = FALSE)
    predict(fit, standardise_inputs(x_test))[, 1]
  }
  expected <- list(
    t = compute_minus_log_p(TRUE),
    welch = compute_minus_log_p(FALSE),
    wilcoxon = sqrt(pmax(apply(x, 1, compute_uncorrected_h), 0)),
    "moderated-t" = -log(moderated$F.p.value),
    knn1 = predict_knn(1),
    svm = predict_svm(1),
    forest = rowMeans(predict(forest, t(x_test), predict.all = TRUE)$predictions == 1),
    network = rowMeans(sapply(1:50, predict_network))
  )
  if (is_binary) {
    expected$knn5 <- predict_knn(5)
    expected$softSvm <- predict_svm(0.002)
    expected$lasso <- -drop(predict(glmnet::glmnet(t(x), y, "binomial", lambda = c(0.2, 0.1, 0.05), thresh = 1e-14), t(x_test), s = 0.05))
    expected$tunedLasso <- -drop(predict(glmnet::cv.glmnet(t(x), y, family = "binomial", foldid = inner_fold, thresh = 1e-14), t(x_test)))
  }
  lapply(expected, unname)
}

save_fixture("r", map_studies(compute_expected))
