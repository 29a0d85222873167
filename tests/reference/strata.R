# Reference results from metafor, pROC and survival, on a synthetic study of four cohorts with different class fractions.
source("tests/reference/common.R")
suppressMessages({
  library(metafor)
  library(pROC)
  library(survival)
})
set.seed(3)

cohort <- rep(0:3, c(50, 40, 36, 24))
n <- length(cohort)
label <- rbinom(n, 1, c(0.3, 0.7, 0.5, 0.5)[cohort + 1])
x <- matrix(rnorm(6 * n), 6)
x[1, ] <- x[1, ] + label * c(2.2, 0.3, 1.5, 0.8)[cohort + 1]
x[2, ] <- x[2, ] - 0.7 * label
event_time <- rexp(n, c(0.02, 0.1, 0.05, 0.2)[cohort + 1] * exp(x[1, ] * c(1.2, 0.1, 0.6, 0.4)[cohort + 1]))
censoring_time <- runif(n, 0, 40)
time <- ceiling(pmin(event_time, censoring_time))
event <- as.integer(event_time <= censoring_time)
x <- round(t(t(x) * c(1, 3, 0.5, 2)[cohort + 1] + c(8, 2, 0, 5)[cohort + 1]), 4)
x[3, c(2, 60, 61)] <- NA
z <- t(apply(x, 1, function(gene) ave(gene, cohort, FUN = function(values) drop(scale(values)))))
score <- z[1, ]
is_high <- as.integer(score > 0)

map_cohorts <- function(compute) sapply(0:3, function(index) compute(cohort == index))
pool <- function(values, variances, transform = identity) {
  fit <- rma(values, variances, control = list(threshold = 1e-12, maxiter = 1000))
  c(transform(c(fit$beta, fit$ci.lb, fit$ci.ub)), fit$I2 / 100, fit$tau2, fit$QEp)
}
pool_logits <- function(values, variances) pool(qlogis(values), variances / (values * (1 - values))^2, plogis)
fit_cox <- function(predictor) {
  map_cohorts(function(keep) {
    fit <- coxph(Surv(time[keep], event[keep]) ~ predictor[keep])
    c(coef(fit), vcov(fit))
  })
}
compute_hedges_g <- function(gene) {
  map_cohorts(function(keep) {
    a <- na.omit(gene[keep & label == 1])
    b <- na.omit(gene[keep & label == 0])
    unlist(escalc("SMD", m1i = mean(a), sd1i = sd(a), n1i = length(a), m2i = mean(b), sd2i = sd(b), n2i = length(b)))
  })
}
test_class <- function(gene) anova(lm(gene ~ factor(cohort) + label))["label", "Pr(>F)"]

aucs <- map_cohorts(function(keep) {
  curve <- roc(label[keep], score[keep], direction = "<", quiet = TRUE)
  c(ci.auc(curve)[c(2, 1, 3)], var(curve))
})
concordances <- map_cohorts(function(keep) {
  fit <- concordance(Surv(time[keep], event[keep]) ~ score[keep], reverse = TRUE)
  c(fit$concordance, fit$var)
})
g <- compute_hedges_g(score)
y <- Surv(time, event)

save_fixture("strata", list(
  values = x, standardised = z, cohort = cohort, label = label, time = time, event = event,
  aucs = c(aucs[1:3, ]), pooledAuc = pool_logits(aucs[1, ], aucs[4, ]),
  stratifiedAuc = concordance(label ~ score + strata(cohort))$concordance,
  pooledConcordance = pool_logits(concordances[1, ], concordances[2, ]),
  pooledGroupHazardRatio = pool(fit_cox(is_high)[1, ], fit_cox(is_high)[2, ], exp),
  hedgesG = g[1, ], pooledHedgesG = pool(g[1, ], g[2, ]),
  pooledHazardRatio = pool(fit_cox(score)[1, ], fit_cox(score)[2, ], exp),
  metaAnalysisZ = apply(z, 1, function(gene) abs(rma(compute_hedges_g(gene)[1, ], compute_hedges_g(gene)[2, ], method = "DL")$zval)),
  classP = apply(z, 1, test_class),
  logRankScores = unname(residuals(coxph(y ~ strata(cohort), ties = "breslow"), "martingale")),
  logRank = survdiff(y ~ is_high + strata(cohort))$chisq,
  hazardRatio = unname(exp(coef(coxph(y ~ is_high + strata(cohort))))),
  concordances = c(
    concordance(y ~ score + strata(cohort), reverse = TRUE)$concordance,
    concordance(y ~ is_high + strata(cohort), reverse = TRUE)$concordance
  )
))
