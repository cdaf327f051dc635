# Times glmnet's likelihood path on the problem that benchmarks/logistic_path.py left in a folder.
suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
doubles <- function(name) readBin(name, "double", file.size(name) / 8)
y <- doubles("y")
lambdas <- doubles("lambdas")
X <- matrix(doubles("X"), nrow = length(y))
glmnet.control(fdev = 0, devmax = 1) # solve the whole grid

seconds <- Inf
for (run in seq_len(as.integer(arguments[2]))) {
  start <- Sys.time()
  fit <- glmnet(X, y, family = "binomial", lambda = lambdas, standardize = FALSE)
  seconds <- min(seconds, as.numeric(Sys.time() - start, units = "secs"))
}
writeBin(c(seconds, as.matrix(coef(fit))), "answer")
