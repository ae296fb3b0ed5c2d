# Run one job with R's ergm: Rscript job.R JOB. It prints what job.py does.
suppressMessages({library(ergm); library(jsonlite)})
job <- fromJSON(commandArgs(TRUE)[1])
nodes <- read.csv(file.path(job$folder, "nodes.csv"))
ties <- read.csv(file.path(job$folder, "edges.csv"))

first_mode <- if ("mode" %in% names(nodes)) sum(nodes$mode == 1) else FALSE
net <- network.initialize(nrow(nodes), directed = job$directed, bipartite = first_mode)
net <- add.edges(net, ties$source, ties$target)
for (name in names(nodes)) net %v% name <- nodes[[name]]
if (grepl("nearness", job$formula)) net %n% "nearness" <- 1 / (1 + abs(outer(nodes$id, nodes$id, "-")))

caps <- ~.
control <- control.ergm()
if (isTRUE(job$capped)) {
  caps <- ~bd(attribs = outer(nodes$sex, c("F", "M"), "=="), maxout = matrix(5, nrow(nodes), 2))
  if (job$task == "fit") net[nodes$responded == 0, ] <- NA
  control <- control.ergm(init.method = "MPLE")  # the default start fails
}
model <- as.formula(paste("net ~", job$formula))
fit <- function(loglik = FALSE, ...) {
  suppressMessages(ergm(model, constraints = caps, control = control, eval.loglik = loglik, ...))
}
described <- function(fit) {
  list(coef = unname(coef(fit)), se = unname(sqrt(diag(vcov(fit)))), converged = !isTRUE(fit$failure))
}
with_loglik <- function(fit) {
  loglik <- logLik(fit)
  c(described(fit), list(loglik = as.numeric(loglik), loglik_se = sqrt(c(attr(loglik, "vcov")))))
}
set.seed(1)
if (job$task %in% c("fit", "loglik")) {  # the first fit spends most of a second loading code
  data(florentine)
  invisible(suppressMessages(ergm(flomarriage ~ edges + kstar(2))))
}
if (job$task == "probabilities") fitted <- fit(estimate = "MPLE")
if (job$task == "gof") fitted <- fit()

task <- function() switch(job$task,
  sample = list(draws = unname(as.matrix(simulate(
    model, coef = job$coef, constraints = caps, nsim = job$draws, output = "stats",
    control = control.simulate.formula(MCMC.interval = job$interval, MCMC.burnin = job$interval)
  )))),
  fit = described(fit()),
  loglik = with_loglik(fit(TRUE)),
  statistics = {summary(model); NULL},
  mple = {fit(estimate = "MPLE"); NULL},
  gof = list(draws = unname(as.matrix(gof(fitted)$sim.model))),
  probabilities = {predict(fitted); NULL}
)
cpu <- function() sum(proc.time()[c("user.self", "sys.self")])
report <- function(fields = NULL) {
  cat("\n", toJSON(c(fields, list(clock = cpu())), digits = 8, auto_unbox = TRUE), "\n", sep = "")
  flush(stdout())
}

report()
times <- c()
seed <- 0
repeat {
  set.seed(seed <- seed + 1)
  start <- cpu()
  result <- task()
  spent <- cpu() - start
  if (seed == 1 && spent < job$warm_up) next
  report(c(result, list(cpu_s = spent)))
  times <- c(times, spent)
  if (sum(times) + max(times) > job$seconds || length(times) >= job$most_seeds) break
}
