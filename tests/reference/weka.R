# Reference gene scores from Weka's attribute evaluators. WEKA_JAR overrides the path of weka.jar.
source("tests/reference/common.R")

evaluators <- c("chi-square" = "ChiSquaredAttributeEval", "info-gain" = "InfoGainAttributeEval",
                "symmetric-uncertainty" = "SymmetricalUncertAttributeEval", "relief-f" = "ReliefFAttributeEval")

compute_expected <- function(x, y, ...) {
  matrix_file <- tempfile()
  writeBin(as.vector(t(x)), matrix_file)
  jar <- Sys.getenv("WEKA_JAR", "/usr/share/java/weka.jar")
  lapply(evaluators, function(evaluator) {
    arguments <- c("-cp", jar, "tests/bench/peers/WekaSelection.java", matrix_file, nrow(x), paste(y, collapse = ""), evaluator, 0)
    fromJSON(system2("java", arguments, stdout = TRUE))
  })
}

save_fixture("weka", map_studies(compute_expected))
