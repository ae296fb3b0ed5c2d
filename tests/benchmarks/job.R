# Run one job with R's ergm, and print its cost as JSON: Rscript job.R SHARED JOB
suppressMessages({library(ergm); library(jsonlite)})
arguments <- commandArgs(TRUE)
job <- fromJSON(arguments[2])
read_table <- function(name) read.csv(file.path(arguments[1], job$folder, name))
nodes <- read_table("nodes.csv")
ties <- read_table("edges.csv")

first_mode <- if ("mode" %in% names(nodes)) sum(nodes$mode == 1) else FALSE
net <- network.initialize(nrow(nodes), directed = job$directed, bipartite = first_mode)
net <- add.edges(net, ties$source, ties$target)
for (name in names(nodes)) net %v% name <- nodes[[name]]

caps <- ~.
control <- control.ergm(seed = job$seed)
if (isTRUE(job$capped)) {
  caps <- ~bd(attribs = outer(nodes$sex, c("F", "M"), "=="), maxout = matrix(5, nrow(nodes), 2))
  if (job$task == "fit") net[nodes$responded == 0, ] <- NA
  control <- control.ergm(seed = job$seed, init.method = "MPLE")  # the default start fails
}
model <- as.formula(paste("net ~", job$formula))
fit <- function(loglik = FALSE, ...) {
  suppressMessages(ergm(model, constraints = caps, control = control, eval.loglik = loglik, ...))
}
if (job$task == "probabilities") fitted <- fit(estimate = "MPLE")

task <- function() switch(job$task,
  sample = list(statistics = unname(as.matrix(simulate(
    model, coef = job$coef, constraints = caps, nsim = job$draws, output = "stats", seed = job$seed,
    control = control.simulate.formula(MCMC.interval = job$interval, MCMC.burnin = job$interval)
  )))),
  fit = list(converged = !isTRUE(fit()$failure)),
  loglik = list(loglik = as.numeric(logLik(fit(TRUE)))),
  statistics = {summary(model); NULL},
  mple = {fit(estimate = "MPLE"); NULL},
  probabilities = {predict(fitted); NULL}
)
cpu <- function() sum(proc.time()[c("user.self", "sys.self")])
start <- cpu()
result <- task()
spent <- cpu() - start
calls <- 1
if (spent < 0.5) {  # a quick task is timed again, warm and repeatedly
  start <- cpu()
  calls <- 0
  while ((spent <- cpu() - start) < 0.5) {
    task()
    calls <- calls + 1
  }
}
cat("\n", toJSON(c(result, list(cpu_s = spent / calls)), digits = 8, auto_unbox = TRUE), "\n")
