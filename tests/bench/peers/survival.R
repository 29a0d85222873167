# Times leave-one-out validation of survival in R, and prints the seconds as JSON. Usage: Rscript survival.R JOB.json
suppressMessages({
  library(jsonlite)
  library(survival)
  library(glmnet)
})
job <- fromJSON(commandArgs(TRUE)[1])
get_time <- function() as.numeric(Sys.time())
X <- matrix(readBin(job$matrix, "double", job$geneCount * job$sampleCount), job$sampleCount)
n <- job$sampleCount
time_order <- order(job$time)

# The log-rank scores of the training samples, with 0 for the samples in `test`.
compute_log_rank_scores <- function(test) {
  train <- time_order[!time_order %in% test]
  time <- job$time[train]
  hazard <- cumsum(job$event[train] / (length(train) + 1 - match(time, time)))
  replace(numeric(n), train, job$event[train] - hazard[findInterval(time, time)])
}
predict_by_median <- function(gene, sign, test) (X[test, gene] > median(X[-test, gene])) == (sign > 0)

fold_runners <- list(
  "sgc-logrank" = function(test) {
    r <- cor(X[-test, ], compute_log_rank_scores(test)[-test])
    gene <- which.max(abs(r))
    predict_by_median(gene, r[gene], test)
  },
  "ccp-cox" = function(test) {
    r <- cor(X[-test, ], compute_log_rank_scores(test)[-test])
    top <- order(-abs(r))[1:20]
    risk <- X[, top] %*% (r[top] / apply(X[-test, top], 2, sd))
    risk[test] > median(risk[-test])
  },
  "lasso-cox" = function(test) {
    # glmnet rejects a time of zero.
    fit <- cv.glmnet(X[-test, ], Surv(job$time + 1, job$event)[-test], family = "cox")
    predict(fit, X[test, , drop = FALSE], s = "lambda.min")
  }
)

# Shares sums between folds, as Monogene does, and computes all folds' scores in one matrix product instead of
# refitting.
validate_vectorised <- function() {
  products <- crossprod(X, vapply(seq_len(n), compute_log_rank_scores, numeric(n)))
  sums <- colSums(X)
  sums_of_squares <- colSums(X^2)
  for (test in seq_len(n)) {
    x <- X[test, ]
    gene <- which.max(products[, test]^2 / (sums_of_squares - x^2 - (sums - x)^2 / (n - 1)))
    predict_by_median(gene, products[gene, test], test)
  }
}

start_time <- get_time()
timed_count <- if (isTRUE(job$isVectorised)) n else 0
if (timed_count > 0) validate_vectorised()
while (timed_count < n && get_time() - start_time < job$timeoutSeconds) fold_runners[[job$method]](timed_count <- timed_count + 1)
cat(toJSON(list(seconds = (get_time() - start_time) * n / timed_count, timedFoldCount = timed_count, foldCount = n), auto_unbox = TRUE, digits = NA))
