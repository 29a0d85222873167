# Tests a signature as `monogene evaluate` does, with pROC, survival and metafor, and prints the CPU seconds as JSON.
# Usage: Rscript marker.R JOB.json
suppressMessages({
  library(jsonlite)
  library(matrixStats)
  library(metafor)
  library(pROC)
  library(survival)
})
job <- fromJSON(commandArgs(TRUE)[1])
get_seconds <- function() sum(proc.time()[1:2])
X <- matrix(readBin(job$matrix, "double", job$geneCount * job$sampleCount), job$sampleCount)
is_survival <- !is.null(job[["time"]])
outcome <- if (is_survival) Surv(job$time, job$event) else job$classLabels
cohort <- job$stratumIndices
samples_by_cohort <- split(seq_along(cohort), cohort)
size <- job$signatureSize
weights <- rep(c(1 / ceiling(size / 2), -1 / floor(size / 2)), c(ceiling(size / 2), floor(size / 2)))
compute_scores <- function(genes) drop(X[, genes, drop = FALSE] %*% weights)

# The AUC or C-index of each column of `scores`, by the fastest means: ranks, or survival's routine without a formula.
compute_concordances <- function(scores) {
  if (is_survival) {
    return(apply(scores, 2, function(x) concordancefit(outcome, x, cohort, reverse = TRUE, std.err = FALSE)$concordance))
  }
  counts <- lapply(samples_by_cohort, function(samples) {
    is_positive <- outcome[samples] == 1
    rank_sums <- colRanks(scores, rows = samples, ties.method = "average") %*% is_positive
    cbind(rank_sums - choose(sum(is_positive) + 1, 2), sum(is_positive) * sum(!is_positive))
  })
  total <- Reduce(`+`, counts)
  total[, 1] / total[, 2]
}

test_marker <- function(score, reference) {
  if (is_survival) {
    concordance(coxph(outcome ~ score + strata(cohort)), coxph(outcome ~ reference + strata(cohort)))
    cox.zph(coxph(outcome ~ scale(score) + strata(cohort)))
    return(survfit(outcome ~ score > median(score)))
  }
  make_roc <- function(x, samples = TRUE) roc(outcome[samples], x[samples], levels = 0:1, direction = "<")
  roc.test(make_roc(score), make_roc(reference))
  curves <- lapply(samples_by_cohort, function(samples) make_roc(score, samples))
  aucs <- sapply(curves, auc)
  variances <- sapply(curves, var) / (aucs * (1 - aucs))^2
  is_usable <- is.finite(variances)
  if (sum(is_usable) > 1) rma(qlogis(aucs[is_usable]), variances[is_usable])
  glm.fit(cbind(scale(score), outer(cohort, unique(cohort), "==")), outcome, family = binomial())
}

start <- get_seconds()
invisible(test_marker(compute_scores(1:size), X[, job$geneCount]))
concordance <- compute_concordances(cbind(compute_scores(1:size), X[, 1:size]))[1]
fixed_seconds <- get_seconds() - start

# One gene is compared with every gene, and a larger signature with 1,000 random ones.
total_count <- if (size == 1) job$geneCount else 1000
timed_count <- 0
start <- get_seconds()
while (timed_count < total_count && get_seconds() - start < job$timeoutSeconds) {
  batch <- (timed_count + 1):min(timed_count + 250, total_count)
  compute_concordances(if (size == 1) X[, batch] else sapply(batch, function(i) compute_scores(sample.int(job$geneCount, size))))
  timed_count <- max(batch)
}
seconds <- fixed_seconds + (get_seconds() - start) * total_count / timed_count
cat(toJSON(list(seconds = seconds, concordance = concordance), auto_unbox = TRUE, digits = 8))
