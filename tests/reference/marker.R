# Reference results for a fixed score from pROC, glm and survival, on a synthetic study with tied scores and times.
source("tests/reference/common.R")
suppressMessages(library(pROC))
library(survival)
set.seed(1)

n <- 90
score <- round(rnorm(n), 1)
reference <- round(0.6 * score + rnorm(n), 1)
age <- round(rnorm(n, 60, 9))
stage <- sample(0:2, n, replace = TRUE)
stratum <- sample(0:2, n, replace = TRUE)
label <- rbinom(n, 1, plogis(score + 0.4 * stage - 0.3 * stratum))
event_time <- rexp(n, 0.05 * exp(0.6 * score + 0.4 * stage + 0.5 * stratum))
censoring_time <- runif(n, 0, 30)
time <- ceiling(pmin(event_time, censoring_time))
event <- as.integer(event_time <= censoring_time)
age[c(4, 17)] <- NA
y <- Surv(time, event)
marker <- drop(scale(score))
stratified_marker <- ave(score, stratum, FUN = function(values) drop(scale(values)))
glm_control <- glm.control(epsilon = 1e-14, maxit = 100)

# The ratio, the bounds of its interval and the p-value of each of `terms`, in one vector.
get_terms <- function(fit, terms) {
  z <- coef(fit) / sqrt(diag(vcov(fit)))
  unname(c(t(cbind(exp(coef(fit)), exp(confint.default(fit)), 2 * pnorm(-abs(z)))[terms, , drop = FALSE])))
}
get_concordance <- function(fit) unname(fit$concordance + c(0, -1, 1) * qnorm(0.975) * sqrt(drop(fit$var)))
compute_roc <- function(values) roc(label, values, levels = 0:1, direction = "<")
fit_logistic <- function(formula) suppressWarnings(glm(formula, binomial, control = glm_control))

cox <- coxph(y ~ marker + age + factor(stage), eps = 1e-11)
stratified_cox <- coxph(y ~ stratified_marker + age + factor(stage) + strata(stratum), eps = 1e-11)
both <- concordance(coxph(y ~ score), coxph(y ~ reference))
contrast <- c(1, -1)
# No sample of stage 2 is negative, so only that term diverges.
quasi_separated <- pmax(label, stage == 2)
separated <- as.integer(score > 0)

save_fixture("marker", list(
  score = score, reference = reference, age = age, stage = stage, stratum = stratum, label = label, time = time,
  event = event,
  auc = as.numeric(ci.auc(compute_roc(score)))[c(2, 1, 3)],
  pairedAucP = roc.test(compute_roc(score), compute_roc(reference), method = "delong")$p.value,
  logistic = get_terms(fit_logistic(label ~ marker + age + factor(stage)), 2:5),
  stratifiedLogistic = get_terms(fit_logistic(label ~ stratified_marker + age + factor(stage) + factor(stratum)), 2:5),
  quasiSeparated = get_terms(fit_logistic(quasi_separated ~ marker + age + factor(stage)), 2),
  separatedLogP = pchisq(fit_logistic(separated ~ 1)$deviance, 1, lower.tail = FALSE, log.p = TRUE),
  concordance = get_concordance(concordance(y ~ score, reverse = TRUE)),
  stratifiedConcordance = get_concordance(concordance(y ~ score + strata(stratum), reverse = TRUE)),
  pairedConcordanceP = 2 * pnorm(-abs(sum(contrast * coef(both))) / sqrt(drop(contrast %*% vcov(both) %*% contrast))),
  cox = get_terms(cox, 1:4),
  proportionalHazardsP = cox.zph(cox)$table[1, "p"],
  stratifiedCox = get_terms(stratified_cox, 1:4),
  stratifiedProportionalHazardsP = cox.zph(stratified_cox)$table[1, "p"]
))
