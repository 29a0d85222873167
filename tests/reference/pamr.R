# Reference probabilities of nearest shrunken centroids, from pamr.
source("tests/reference/common.R")

compute_expected <- function(x, y, x_test, inner_fold) {
  data <- list(x = x, y = y)
  capture.output({
    fit <- pamr::pamr.train(data)
    inner_cv <- pamr::pamr.cv(fit, data, folds = split(seq_along(y), inner_fold))
  })
  predict_first_class <- function(threshold) unname(pamr::pamr.predict(fit, x_test, threshold, type = "posterior")[, 1])
  list(fixed = predict_first_class(0.8), tuned = predict_first_class(max(inner_cv$threshold[inner_cv$error == min(inner_cv$error)])))
}

save_fixture("pamr", map_studies(compute_expected))
