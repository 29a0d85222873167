# Writes the lists of human genes and of their other symbols. Run it from the project's root, with Debian's
# r-bioc-org.hs.eg.db and r-bioc-biovizbase installed.
suppressPackageStartupMessages(library(org.Hs.eg.db))

write_gzip <- function(lines, path) {
  file <- gzfile(path, compression = 9)
  writeLines(lines, file)
  close(file)
}

symbols <- unlist(as.list(org.Hs.egSYMBOL))
types <- unlist(as.list(org.Hs.egGENETYPE))
pairs <- toTable(org.Hs.egENSEMBL)
# An Ensembl gene that several Entrez genes claim goes to the oldest of them.
pairs <- pairs[order(as.integer(pairs$gene_id)), ]
pairs <- pairs[!duplicated(pairs$ensembl_id), ]
numbers <- tapply(sub("^ENSG0*", "", pairs$ensembl_id), pairs$gene_id, paste, collapse = "\t")

ids <- names(symbols)[!types[names(symbols)] %in% "biological-region"]
ids <- ids[order(as.integer(ids))]
lines <- paste0(ids, "\t", symbols[ids], ifelse(ids %in% names(numbers), paste0("\t", numbers[ids]), ""))
write_gzip(lines, "public/genes/human.bin")

aliases <- toTable(org.Hs.egALIAS2EG)
aliases$name <- toupper(aliases$alias_symbol)
is_usable <- aliases$name != toupper(symbols[aliases$gene_id]) & grepl("^[A-Z][-A-Z0-9._@]+$", aliases$name)
aliases <- unique(aliases[is_usable & aliases$gene_id %in% ids, c("gene_id", "name")])
# NCBI does not say which alias was once the official symbol, so an older annotation does.
older_data <- new.env()
invisible(lazyLoad(file.path(system.file("data", package = "biovizBase"), "Rdata"), older_data))
older <- attr(attr(older_data$genesymbol, "elementMetadata"), "listData")
older_keys <- paste(pairs$gene_id[match(older$ensembl_id, pairs$ensembl_id)], toupper(older$symbol))
marked_names <- paste0(ifelse(paste(aliases$gene_id, aliases$name) %in% older_keys, "*", ""), aliases$name)
name_lists <- tapply(marked_names, as.integer(aliases$gene_id), paste, collapse = "\t")
write_gzip(paste0(names(name_lists), "\t", name_lists), "public/genes/human-aliases.bin")
