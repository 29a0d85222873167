# Reference results from R's survival, maxstat and glmnet, on a synthetic study with tied times.
source("tests/reference/common.R")
library(survival)
set.seed(1)

x <- round(matrix(rnorm(30 * 80), 30) * exp(rnorm(30, sd = 0.4)) + runif(30, 4, 10), 4)
stage <- sample(0:2, 80, replace = TRUE)
event_time <- rexp(80, 0.05 * exp(drop(scale(t(x[1:3, ])) %*% c(0.9, -0.6, 0.5)) + 0.5 * stage))
censoring_time <- runif(80, 0, 40)
time <- ceiling(pmin(event_time, censoring_time))
event <- as.integer(event_time <= censoring_time)
y <- Surv(time, event)

scores <- residuals(coxph(y ~ 1, ties = "breslow"), "martingale")
is_high <- as.integer(x[1, ] > median(x[1, ]))
curves <- survfit(y ~ is_high)
cox <- summary(coxph(y ~ is_high))
c_index <- concordance(y ~ x[1, ], reverse = TRUE)
fit_lasso <- function(lambda) {
  fit <- glmnet::glmnet(t(x), y, family = "cox", lambda = lambda, thresh = 1e-14)
  unname(fit$beta[, 1])
}
# Without tied times, maxstat's log-rank scores equal the core's.
y_untied <- Surv(time + seq_along(time) / 1000, event)
ridge_fit <- coxph(y ~ ridge(1 * outer(stage, 0:2, "=="), theta = 0.25, scale = FALSE), ties = "breslow")

save_fixture("survival", list(
  values = x, time = time, event = event, stage = stage,
  scores = unname(scores),
  correlations = abs(drop(cor(t(x), scores))),
  survival = curves$surv, atRisk = curves$n.risk,
  logRank = survdiff(y ~ is_high)$chisq,
  hazardRatio = unname(cox$conf.int[1, c(1, 3, 4)]),
  concordance = c(c_index$concordance, sqrt(c_index$var)),
  callsConcordance = concordance(y ~ is_high, reverse = TRUE)$concordance,
  maxstat = apply(x, 1, function(gene) {
    maxstat::maxstat.test(y_untied ~ gene, data.frame(gene), smethod = "LogRank", pmethod = "none")$estimate
  }),
  lasso = list(fit_lasso(0.2), fit_lasso(0.05)),
  stageMargins = unname(ridge_fit$linear.predictors - mean(ridge_fit$linear.predictors)),
  partial = abs(drop(cor(residuals(lm(t(x) ~ factor(stage))), residuals(lm(residuals(ridge_fit) ~ factor(stage))))))
))
