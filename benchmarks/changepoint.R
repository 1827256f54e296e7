# Times R's changepoint on exponential data, which is the dBBMM without location error.
# Usage: Rscript changepoint.R FILE REPEATS PENALTY [HIGHEST_PENALTY]
# FILE holds doubles. The first line printed is the least CPU time. The second is the breakpoints,
# or for a range of penalties the number of breakpoints of each optimum.

suppressMessages(library(changepoint))
arguments <- commandArgs(trailingOnly = TRUE)
values <- readBin(arguments[1], "double", file.size(arguments[1]) / 8)
penalties <- as.numeric(arguments[-(1:2)])
is_range <- length(penalties) == 2

least <- Inf
for (attempt in seq_len(as.integer(arguments[2]))) {
  invisible(capture.output(timing <- system.time(suppressMessages(
    found <- cpt.meanvar(
      values,
      test.stat = "Exponential", method = "PELT", minseglen = 1, param.estimates = FALSE,
      penalty = if (is_range) "CROPS" else "Manual", pen.value = penalties
    )
  ))))
  least <- min(least, timing[["user.self"]] + timing[["sys.self"]])
}
cat(least, "\n")
cat(if (is_range) rowSums(!is.na(cpts.full(found))) else as.integer(cpts(found)), "\n")
