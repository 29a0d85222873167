# Generates the two synthetic studies on which the reference implementations are run.
source("tests/reference/common.R")
set.seed(1)

generate_study <- function(class_count, inner_fold) {
  class_labels <- rep(c(0, seq_len(class_count) - 1, 1, 0)[1:5], 12)
  effect <- c(rep(1.4, 9), rep(0, 51)) * outer(0:59 %% class_count, class_labels, "==")
  values <- (matrix(rnorm(3600), 60) + effect) * exp(rnorm(60, sd = 0.4)) + runif(60, 4, 10)
  list(values = round(values, 4), classOf = class_labels, innerFold = inner_fold)
}

# The inner folds equal the core's, so that tuned settings can be compared exactly. reference_test.cpp checks this.
save_fixture("studies", list(
  two = generate_study(2, c(2, 9, 5, 9, 2, 6, 4, 1, 8, 7, 4, 3, 7, 7, 6, 8, 1, 5, 3, 4,
                   10, 5, 2, 6, 8, 1, 1, 9, 6, 7, 2, 9, 4, 10, 10, 3, 5, 10, 8, 3)),
  three = generate_study(3, c(4, 2, 2, 1, 5, 6, 1, 1, 5, 8, 8, 5, 7, 6, 6, 7, 8, 4, 2, 5,
                     2, 4, 2, 4, 1, 5, 6, 6, 3, 8, 3, 3, 7, 8, 3, 1, 7, 3, 7, 4))
))
