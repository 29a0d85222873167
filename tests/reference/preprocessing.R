# Reference preprocessing by limma, edgeR and base R, of synthetic arrays with ties and missing values.
source("tests/reference/common.R")
set.seed(2)

counts <- matrix(rnbinom(280, mu = exp(rnorm(40, 6, 2)) %o% runif(7, 0.5, 2), size = 1.5), 40)
logs <- round(matrix(rnorm(280, rep(runif(7, 6, 9), each = 40), 1.5), 40), 1) + rep(1:7 / 1000, each = 40)
logs[sample(280, 9)] <- NA
compute_column_medians <- function(m) apply(m, 2, median, na.rm = TRUE)
reference <- logs[, order(compute_column_medians(logs))[4]]
variances <- apply(logs, 1, var, na.rm = TRUE)
clamped <- pmin(pmax(counts, 100), 16000)
passes_dudoit_filter <- apply(clamped, 1, function(gene) max(gene) / min(gene) >= 5 && max(gene) - min(gene) >= 500)
mask_genes <- function(m, is_included) m + ifelse(is_included, 0, NA)

log_intensity <- runif(400, 6, 15)
tip <- rep(1:4, each = 100)
log_ratio <- 0.4 * sin(log_intensity / 2) + tip / 8 + rt(400, 3) / 5
red <- replace(round(2^(log_intensity + log_ratio / 2)), c(7, 250), -3)
green <- round(2^(log_intensity - log_ratio / 2))
ma_values <- suppressWarnings(limma::MA.RG(list(R = matrix(red), G = matrix(green)), bc.method = "none"))
normalise_within_array <- function(method) {
  drop(limma::normalizeWithinArrays(ma_values, list(ngrid.r = 2, ngrid.c = 2, nspot.r = 10, nspot.c = 10), method)$M)
}

save_fixture("preprocessing", list(
  counts = counts,
  logs = logs,
  logCpm = log2(edgeR::cpm(counts) + 1),
  standardised = scale(logs),
  centred = sweep(logs, 2, compute_column_medians(logs)),
  quantiles = limma::normalizeQuantiles(logs),
  toReference = sweep(logs, 2, compute_column_medians(logs - reference)),
  housekeeping = sweep(logs, 2, compute_column_medians((logs - reference)[1:5, ])),
  mostVariable = mask_genes(logs, variances >= median(variances)),
  dudoit = scale(mask_genes(log10(clamped), passes_dudoit_filter)),
  twoColour = list(
    red = red, green = green, tip = tip,
    median = normalise_within_array("median"),
    linear = unname(residuals(lm(ma_values$M ~ ma_values$A, na.action = na.exclude))),
    lowess = normalise_within_array("loess"),
    "print-tip" = normalise_within_array("printtiploess")
  )
))
