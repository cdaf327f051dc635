# Writes bcell-all.csv.xz from Bioconductor's ALL package (Debian: r-bioc-all).
# Run it in this folder: Rscript make-bcell-all.R
suppressMessages(library(ALL))
data(ALL)

chosen <- ALL[, startsWith(as.character(ALL$BT), "B") & ALL$mol.biol %in% c("BCR/ABL", "NEG")]
cohort <- data.frame(
  sample = sampleNames(chosen),
  label = as.character(chosen$mol.biol),
  round(t(exprs(chosen)), 3),
  check.names = FALSE
)
write.csv(cohort, xzfile("bcell-all.csv.xz", compression = 9), row.names = FALSE, quote = FALSE)
