# Writes the example studies. Run it from the project's root, with Debian's r-bioc-multtest, r-bioc-all,
# r-bioc-bladderbatch and r-bioc-org.hs.eg.db installed.
suppressPackageStartupMessages({
  library(Biobase)
  library(org.Hs.eg.db)
})

write_study <- function(name, genes, values, sheet, digits = NULL) {
  folder <- file.path("public/examples", name)
  dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  save <- function(table, to) write.table(table, to, sep = "\t", quote = FALSE, row.names = FALSE, na = "")
  colnames(values) <- sheet$sample
  save(cbind(genes, if (is.null(digits)) values else round(values, digits)), gzfile(file.path(folder, "expression.tsv.gz"), compression = 9))
  save(sheet, file.path(folder, "labels.tsv"))
}

data(golub, package = "multtest")
probes <- golub.gnames[, 3]
symbols <- suppressMessages(mapIds(org.Hs.eg.db, sub("[_-].*", "", probes), "SYMBOL", "ACCNUM"))
# Many descriptions open with the gene's symbol, which serves where the accession is no longer listed.
first_word <- sub(" .*", "", golub.gnames[, 2])
symbols <- ifelse(is.na(symbols) & first_word %in% keys(org.Hs.eg.db, "SYMBOL"), first_word, symbols)
write_study(
  "golub", data.frame(probe = probes, symbol = unname(symbols)), golub,
  data.frame(sample = sprintf("S%02d", seq_along(golub.cl)), class = c("ALL", "AML")[golub.cl + 1]), 5
)

data(ALL, package = "ALL")
b_cell <- ALL[, startsWith(as.character(ALL$BT), "B") & ALL$mol.biol %in% c("BCR/ABL", "NEG")]
write_study(
  "all", data.frame(probe = featureNames(b_cell)), exprs(b_cell),
  data.frame(sample = paste0("P", sampleNames(b_cell)), class = b_cell$mol.biol, stage = b_cell$BT, sex = b_cell$sex), 2
)

# The probes are thinned by variance alone, so the labels play no part.
most_varied <- function(set) set[sort(order(-apply(exprs(set), 1, var))[1:5000]), ]

# Days from complete remission to relapse, or to when the patient was last seen.
days <- as.numeric(as.Date(ALL[["date last seen"]], "%m/%d/%Y") - as.Date(ALL$date.cr, "%m/%d/%Y"))
known <- !is.na(days) & !is.na(ALL$relapse)
followed <- most_varied(ALL[, known])
write_study(
  "relapse", data.frame(probe = featureNames(followed)), exprs(followed),
  data.frame(
    sample = paste0("P", sampleNames(followed)), relapse = ifelse(followed$relapse, "yes", "no"), days_to_relapse = days[known],
    age = followed$age, sex = followed$sex, lineage = substr(followed$BT, 1, 1), fusion = followed$mol.biol
  ), 2
)

data(bladderdata, package = "bladderbatch")
varied <- most_varied(bladderEset)
write_study(
  "bladder", data.frame(probe = featureNames(varied)), exprs(varied),
  data.frame(
    sample = sub(".CEL", "", sampleNames(varied), fixed = TRUE), class = varied$cancer,
    histology = varied$outcome, batch = paste("batch", varied$batch)
  ), 2
)

# A made-up qPCR panel. Each sample's amount of RNA moves all of its cycle thresholds together.
set.seed(1)
class <- rep(c("healthy", "inflamed"), each = 20)
targets <- c("GAPDH", "IL6", "CXCL8", "TNF", "IL1B", "IL10", "IFNG", "CCL2", "TGFB1", "IL2", "IL4", "IL17A")
usual <- c(19, 28, 26, 27, 27, 30, 31, 25, 24, 34, 35, 36)
cycles <- usual + outer(c(0, -2.6, -1.2, -0.8, rep(0, 8)), class == "inflamed") +
  matrix(rnorm(40 * 12, sd = c(0.2, rep(0.8, 11))), 12) + rep(rnorm(40, sd = 1.5), each = 12)
write_study(
  "qpcr", data.frame(target = targets), ifelse(cycles > 38, "Undetermined", sprintf("%.2f", cycles)),
  data.frame(sample = sprintf("Q%02d", seq_along(class)), class)
)

# Three made-up cohorts with different class proportions. Each laboratory adds its own offset to every gene.
# G042 differs between the classes in every cohort, and G137 in the first cohort only.
set.seed(5)
gene_ids <- sprintf("G%03d", 1:400)
gene_means <- rnorm(length(gene_ids), 8, 1.5)
write_cohort <- function(name, healthy_count, disease_count, effect_by_gene, transform_values, digits) {
  class <- rep(c("healthy", "disease"), c(healthy_count, disease_count))
  effects <- replace(numeric(length(gene_ids)), match(names(effect_by_gene), gene_ids), effect_by_gene)
  noise <- matrix(rnorm(length(gene_ids) * length(class)), length(gene_ids))
  log_values <- gene_means + rnorm(length(gene_ids)) + 0.4 * (outer(effects, class == "disease") + noise)
  sheet <- data.frame(sample = sprintf("%s%02d", toupper(substr(name, 1, 1)), seq_along(class)), class)
  write_study(file.path("cohorts", name), data.frame(gene = gene_ids), transform_values(log_values), sheet, digits)
}
write_cohort("north", 15, 45, c(G042 = 2.2, G137 = 2.6), identity, 2)
write_cohort("south", 36, 14, c(G042 = 2), identity, 2)
write_cohort("west", 18, 18, c(G042 = 1.9), function(log_values) 2^log_values, 1)
