# Times a benchmark job in R, and prints the seconds as JSON. Usage: Rscript peers.R JOB.json
# Throughout, `x` and `x_test` are the genes × samples matrices of training and test samples, and `y` the training
# classes.
suppressMessages({
  library(jsonlite)
  library(matrixStats)
})
job <- fromJSON(commandArgs(TRUE)[1])
get_time <- function() as.numeric(Sys.time())
print_and_quit <- function(seconds, ...) {
  cat(toJSON(list(seconds = seconds, ...), auto_unbox = TRUE, digits = NA))
  quit()
}
load_packages <- function(...) for (name in c(...)) suppressMessages(loadNamespace(name))

X <- matrix(readBin(job$matrix, "double", job$geneCount * job$sampleCount), job$geneCount, byrow = TRUE)
y <- factor(job$classLabels)
group <- job$groupIndices
is_multiclass <- nlevels(y) > 2
get_option <- function(name, default) if (is.null(job$options[[name]])) default else job$options[[name]]

gene_tests <- list(
  t = function(x, y) {
    if (is_multiclass) genefilter::rowFtests(x, y)$p.value else genefilter::rowttests(x, y, na.rm = job$hasMissingValues)$p.value
  },
  wilcoxon = function(x, y) {
    ranks <- rowRanks(x, ties.method = "average")
    n <- ncol(x)
    if (job$hasMissingValues) ranks[is.na(ranks)] <- (n + 1) / 2
    sums <- ranks %*% diag(nlevels(y))[y, ]
    h <- 12 / (n * (n + 1)) * drop(sums^2 %*% (1 / tabulate(y))) - 3 * (n + 1)
    if (is_multiclass) pchisq(h, nlevels(y) - 1, lower.tail = FALSE) else 2 * pnorm(-sqrt(pmax(h, 0)))
  },
  welch = function(x, y) {
    squared_errors <- sapply(levels(y), function(level) rowVars(x, cols = which(y == level), na.rm = job$hasMissingValues) / sum(y == level))
    mean_difference <- rowMeans2(x, cols = which(y == levels(y)[1]), na.rm = job$hasMissingValues) - rowMeans2(x, cols = which(y == levels(y)[2]), na.rm = job$hasMissingValues)
    2 * pt(-abs(mean_difference) / sqrt(rowSums(squared_errors)), rowSums(squared_errors)^2 / drop(squared_errors^2 %*% (1 / (tabulate(y) - 1))))
  },
  "moderated-t" = function(x, y) limma::eBayes(limma::lmFit(x, model.matrix(~y)))$p.value[, 2]
)

compute_class_means <- function(x, y) x %*% sweep(diag(nlevels(y))[y, ], 2, tabulate(y), "/")

predict_nearest_mean <- function(x, y, x_test, is_scaled) {
  means <- compute_class_means(x, y)
  variance <- if (is_scaled) pmax(rowSums((x - means[, y, drop = FALSE])^2), 1e-12) else 1
  max.col(sweep(crossprod(x_test, means / variance), 2, colSums(means^2 / variance) / 2), "first")
}

predict_by_cutoff <- function(x, y, x_test) {
  x <- x[1, ]
  sorted <- order(x)
  n <- length(x)
  low_counts <- seq_len(n - 1)
  second_class_counts <- cumsum(as.integer(y[sorted]) == 2)
  compute_entropy <- function(k, n) n * log(n) - k * log(pmax(k, 1)) - (n - k) * log(pmax(n - k, 1))
  entropy <- compute_entropy(second_class_counts[low_counts], low_counts) + compute_entropy(second_class_counts[n] - second_class_counts[low_counts], n - low_counts)
  cutoff_index <- which.min(ifelse(diff(x[sorted]) > 0, entropy, Inf))
  cutoff <- mean(x[sorted[cutoff_index + 0:1]])
  low_class <- if (mean((x <= cutoff) == (as.integer(y) == 1)) > 0.5) 1 else 2
  ifelse(x_test[1, ] <= cutoff, low_class, 3 - low_class)
}

classifiers <- list(
  sgc = predict_by_cutoff,
  dlda = function(x, y, x_test) predict_nearest_mean(x, y, x_test, TRUE),
  centroid = function(x, y, x_test) predict_nearest_mean(x, y, x_test, FALSE),
  ccp = function(x, y, x_test) {
    tests <- genefilter::rowttests(x, y)
    2 - (colSums(pmin(pmax(tests$statistic, -10), 10) * (x_test - rowMeans(compute_class_means(x, y)))) > 0)
  },
  knn = function(x, y, x_test) class::knn(t(x), t(x_test), y, k = 3),
  svm = function(x, y, x_test) predict(e1071::svm(t(x), y, kernel = "linear", scale = FALSE, fitted = FALSE), t(x_test)),
  rf = function(x, y, x_test) {
    rownames(x) <- rownames(x_test) <- seq_len(nrow(x))
    forest <- ranger::ranger(x = t(x), y = y, num.trees = 100, num.threads = 1, oob.error = FALSE)
    predict(forest, t(x_test), num.threads = 1)$predictions
  },
  ann = function(x, y, x_test) {
    centre <- rowMeans(x)
    standard_deviation <- rowSds(x)
    fit <- nnet::nnet(t((x - centre) / standard_deviation), if (is_multiclass) nnet::class.ind(y) else as.integer(y) - 1, size = 3, decay = 0.1,
                      entropy = !is_multiclass, softmax = is_multiclass, trace = FALSE, MaxNWts = 1e5)
    scores <- predict(fit, t((x_test - centre) / standard_deviation))
    if (is_multiclass) max.col(scores) else 1 + (scores > 0.5)
  },
  lasso = function(x, y, x_test) {
    fit <- glmnet::cv.glmnet(t(x), y, family = "binomial")
    factor(predict(fit, t(x_test), type = "class"), levels(y))
  },
  pam = function(x, y, x_test) {
    capture.output({
      fit <- pamr::pamr.train(list(x = x, y = y))
      cv <- pamr::pamr.cv(fit, list(x = x, y = y))
    })
    pamr::pamr.predict(fit, x_test, max(cv$threshold[cv$error == min(cv$error)]))
  },
  tsp = function(x, y, x_test) {
    pair <- tspair::ts.pair(x, as.integer(y) - 1)$index[1, ]
    rep(NA, ncol(x_test))
  }
)
load_packages(job$packages)

normalisers <- list(
  none = function(x, x_test) list(x, x_test),
  median = function(x, x_test) {
    reference <- x[, order(colMedians(x, na.rm = TRUE))[(ncol(x) + 1) %/% 2]]
    lapply(list(x, x_test), function(m) t(t(m) - colMedians(m - reference, na.rm = TRUE)))
  },
  quantile = function(x, x_test) {
    x <- limma::normalizeQuantiles(x)
    list(x, apply(x_test, 2, function(v) sort(x[, 1])[pmin(rank(v), nrow(x))]))
  },
  variance = function(x, x_test) {
    variances <- rowVars(x, na.rm = job$hasMissingValues)
    included_genes <- which(variances >= median(variances, na.rm = TRUE))
    list(x[included_genes, ], x_test[included_genes, , drop = FALSE])
  }
)

impute_means <- function(m, means) if (job$hasMissingValues) ifelse(is.na(m), means, m) else m

classify <- function(x, y, x_test, genes) {
  x <- x[genes, , drop = FALSE]
  means <- if (job$hasMissingValues) rowMeans(x, na.rm = TRUE)
  as.integer(classifiers[[job$classifier]](impute_means(x, means), y, impute_means(x_test[genes, , drop = FALSE], means)))
}

select_by_alpha <- function(p, alpha) if (any(p < alpha, na.rm = TRUE)) which(p < alpha) else which.min(p)
assign_stratified_folds <- function(y, k) (order(order(y, runif(length(y)))) %% k) + 1

tune_alpha <- function(x, y) {
  alphas <- c(0.0005, 0.001, 0.005, 0.01)
  fold <- assign_stratified_folds(y, 10)
  error_counts <- rowSums(sapply(1:10, function(fold_index) {
    inner_train <- x[, fold != fold_index]
    inner_test <- x[, fold == fold_index, drop = FALSE]
    p <- gene_tests$t(inner_train, y[fold != fold_index])
    sapply(alphas, function(alpha) sum(classify(inner_train, y[fold != fold_index], inner_test, select_by_alpha(p, alpha)) != as.integer(y[fold == fold_index])))
  }))
  alphas[which.min(error_counts)]
}

fit_and_predict <- function(train, test) {
  normalised <- normalisers[[job$normalise]](X[, train], X[, test, drop = FALSE])
  x <- normalised[[1]]
  genes <- seq_len(nrow(x))
  if (job$selector != "none") {
    p <- gene_tests[[job$selector]](x, y[train])
    alpha <- get_option("alpha", 0.001)
    top <- get_option("top", 0)
    if (alpha == "tune") alpha <- tune_alpha(x, y[train])
    genes <- if (top == 1) which.min(p) else if (top > 0) order(p)[seq_len(top)] else select_by_alpha(p, alpha)
  }
  classify(x, y[train], normalised[[2]], genes)
}

set.seed(1)
all_samples <- seq_along(y)
test_sets <- switch(job$scheme,
  loocv = split(all_samples, group),
  kfold = unlist(lapply(1:10, function(r) split(all_samples, assign_stratified_folds(y, min(10, tabulate(y))))), recursive = FALSE),
  split1 = lapply(1:100, function(r) which(assign_stratified_folds(y, 2) == 1)),
  bootstrap = as.list(1:200)
)
start_time <- get_time()
timed_count <- 0
for (test in test_sets) {
  train <- if (job$scheme == "bootstrap") unlist(lapply(split(all_samples, y), sample, replace = TRUE)) else all_samples[-test]
  fit_and_predict(train, all_samples[-train])
  timed_count <- timed_count + 1
  if (get_time() - start_time > job$timeoutSeconds) break
}
print_and_quit((get_time() - start_time) * length(test_sets) / timed_count, timedFoldCount = timed_count, foldCount = length(test_sets))
