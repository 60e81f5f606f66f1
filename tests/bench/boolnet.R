# BoolNet's side of rbn.c, on the files that it leaves. usage: Rscript boolnet.R CASE FOLDER
# Prints the seconds of one unit of work, and writes the same answer as rbn.c or rbn_cases.py.
library(BoolNet)
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[2])
network <- loadNetwork(paste0(arguments[1], ".bnet"))

search <- function(...) {
  gc()
  start <- Sys.time()
  found <- getAttractors(network, returnTable = FALSE, ...)
  list(found = found, seconds = as.numeric(Sys.time() - start, units = "secs"))
}

if (arguments[1] == "step") {
  walk <- readBin("walk", "double", 1 + length(network$genes))
  # The first call also loads and compiles R code.
  runs <- lapply(1:2, function(run) search(startStates = list(walk[-1]), canonical = FALSE))
  seconds <- runs[[2]]$seconds / walk[1]
  answer <- colSums(getAttractorSequence(runs[[2]]$found, 1))
} else if (arguments[1] == "large") {
  run <- search(method = "sat.exhaustive")
  seconds <- run$seconds
  answer <- unlist(lapply(seq_along(run$found$attractors), function(i) {
    states <- as.matrix(getAttractorSequence(run$found, i))
    t(cbind(states, states[seq_len(nrow(states)) %% nrow(states) + 1, , drop = FALSE]))
  }))
  writeLines(network$genes, "names")
} else {
  run <- search(method = "exhaustive")
  seconds <- run$seconds
  rows <- sapply(run$found$attractors, function(attractor) {
    c(min(attractor$involvedStates), length(attractor$involvedStates), attractor$basinSize)
  })
  answer <- rows[, order(-rows[3, ], rows[1, ])]
}
writeBin(as.double(answer), "answer")
cat(seconds)
