# Writes one small synthetic study as each kind of R object, into tests/engine/fixtures/r.
# It needs Biobase, SummarizedExperiment, SingleCellExperiment, edgeR, Matrix and tibble.
suppressPackageStartupMessages({
  for (name in c("Biobase", "SingleCellExperiment", "edgeR", "Matrix")) library(name, character.only = TRUE)
})
invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
output_directory <- file.path(dirname(script), "../engine/fixtures/r")
dir.create(output_directory, showWarnings = FALSE)
setwd(output_directory)

# tests/engine/r-objects.test.js computes the same values.
counts <- outer(1:12, 1:8, function(gene, sample) (gene * 37L + sample * gene * 11L) %% 50L * 3L)
dimnames(counts) <- list(paste0("G", 1:12), paste0("S", 1:8))
logs <- counts / 16
symbols <- paste0("SYM", 1:12)
group <- factor(rep(c("control", "case"), each = 4), levels = c("control", "case"))
samples <- data.frame(sex = rep(c("F", "M"), 4), diagnosis = group, row.names = colnames(counts))
genes <- data.frame(symbol = symbols, row.names = rownames(counts))

saveRDS(counts, "matrix.rds")
saveRDS(counts, "matrix-version-2.rds", version = 2, compress = FALSE)
saveRDS(counts, "matrix-bzip2.rds", compress = "bzip2")
saveRDS(counts, "matrix-xz.rds", compress = "xz")
saveRDS(counts, "matrix-ascii.rds", ascii = TRUE)
writeBin(serialize(counts, NULL, xdr = FALSE), "matrix-little-endian.rds")
saveRDS(samples, "samples.rds")
saveRDS(setNames(rev(group), rev(colnames(counts))), "named-factor.rds")
saveRDS(group, "factor.rds")
saveRDS(lm(dist ~ speed, cars[1:4, ]), "model.rds")

sparse <- as(counts * 1, "CsparseMatrix")
triplets <- as(sparse, "TsparseMatrix")
by_row <- as(sparse, "RsparseMatrix")
dense <- Matrix(counts * 1, sparse = FALSE)
save(sparse, triplets, by_row, dense, file = "sparse.RData")

saveRDS(tibble::tibble(id = colnames(counts), class = group, as.data.frame(t(counts))), "samples-in-rows.rds")
saveRDS(data.frame(gene_id = rownames(counts), symbol = symbols, counts, row.names = NULL), "genes-in-rows.rds")
saveRDS(data.frame(gene_id = 1001:1012, counts, row.names = NULL), "numeric-ids.rds")
saveRDS(list(x = t(counts), y = as.character(group), folds = 1:5), "list.rds")

expression_set <- ExpressionSet(counts, AnnotatedDataFrame(samples), AnnotatedDataFrame(genes))
assayDataElement(expression_set, "errors") <- logs
save(expression_set, file = "expression-set.rda", compress = "xz")
saveRDS(DGEList(counts, samples = samples["sex"], group = group, genes = genes), "dge-list.rds")
saveRDS(DGEList(counts, samples = samples, genes = genes), "dge-list-ungrouped.rds")
saveRDS(new("EList", list(E = counts, targets = samples, genes = genes)), "e-list.rds")

experiment <- SummarizedExperiment(list(logs = logs, counts = counts), rowData = genes, colData = samples)
saveRDS(experiment, "experiment.rds")

# A subclass with ranges, a sparse assay without names of its own, a run-length column and a DESeq2-like design.
ranges <- GRanges("1", IRanges(1:12, width = 5, names = rownames(counts)), symbol = symbols)
ranged <- SingleCellExperiment(list(counts = sparse), rowRanges = ranges, colData = samples["sex"])
ranged$status <- rep(c("a", "b"), 4)
ranged$arm <- Rle(group)
ranged@assays@data[[1]]@Dimnames <- list(NULL, NULL)
attr(ranged, "design") <- ~ sex + arm
saveRDS(ranged, "ranged-experiment.rds")

# Before Bioconductor 3.10, assays were held in a reference class.
old_experiment <- experiment
assay_class <- setRefClass("ReferenceAssays", fields = list(data = "SimpleList"))
attr(old_experiment, "assays") <- assay_class$new(data = SimpleList(counts = counts))
saveRDS(old_experiment, "old-experiment.rds", version = 2, compress = "xz")

annotated <- SummarizedExperiment(list(counts), colData = DataFrame(
  latin1 = iconv("Zürich", "UTF-8", "latin1"), utf8 = c("東京", NA), date = as.Date("2020-02-28") + 0:7,
  time = as.POSIXct("2020-01-31 12:30:00", tz = "UTC"), flag = c(TRUE, FALSE, NA, TRUE), sequence = 11:18,
  deferred = as.character(1:8), sorted = sort(c(0.3, 0.1 + 0.2, 1:6)), level = factor(c("x", NA)),
  survival = I(cbind(time = 1:8, status = 0:1)), nested = I(as.list(1:8)), row.names = colnames(counts)
))
assay(annotated)[1:3, 1] <- c(NA, Inf, NaN)
saveRDS(annotated, "annotated.rds")

# Everything else that a session leaves behind comes first, so that the data depend on its being skipped exactly.
session <- new.env()
local(envir = session, {
  compiled <- compiler::cmpfun(eval(quote(function(x, ...) for (i in x) if (i > 1) print(function() c(i, i))), globalenv()))
  cycle <- new.env(parent = emptyenv())
  cycle$self <- cycle
  delayedAssign("promise", stop("evaluated"), emptyenv(), cycle)
  others <- list(
    sum, `if`, quote(f(a = 1)), expression(1 + 2), 1i, as.raw(1:3), new("externalptr"), asNamespace("stats"),
    as.environment("package:stats"), baseenv(), globalenv(), alist(a = ), 1:1e9
  )
  small <- matrix(1:4, 2)
  raw_counts <- counts
  cohorts <- list(logs = logs[1:10, ])
  sheet <- samples[8:1, ]
})
suppressWarnings(save(
  list = c("compiled", "cycle", "others", "small", "raw_counts", "cohorts", "sheet"), envir = session,
  file = "workspace.RData", compress = FALSE, eval.promises = FALSE
))

distances <- as.matrix(dist(counts))
save(distances, counts, file = "distances.RData")

# Input past the limits, and compressed text.
saveRDS(numeric(5e6), "zeros-bzip2.rds", compress = "bzip2")
saveRDS(numeric(5e6), "zeros-xz.rds", compress = "xz")
saveRDS(sparseMatrix(1, 1, x = 1, dims = c(1e5, 1e4)), "huge-sparse.rds")
write.table(counts, xzfile("table.tsv.xz"), sep = "\t")
