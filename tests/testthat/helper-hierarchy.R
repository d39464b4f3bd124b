# Normal effects `a` about `mu` with variance `t2`, five observations of each,
# and a Gibbs sampler as a list of updates, with a `bug` in one of them.
hierarchy <- function(bug = "", groups = 8) {
  update <- function(name, draw) {
    function(theta, y) replace(theta, name, list(draw(theta, y)))
  }
  list(
    prior = function() {
      t2 <- 1 / rgamma(1, 3, 3)
      mu <- rnorm(1)
      list(a = rnorm(groups, mu, sqrt(t2)), mu = mu, t2 = t2)
    },
    simulate = function(theta) rnorm(groups, theta$a, sqrt(1 / 5)),
    updates = list(
      a = update("a", function(theta, y) {
        v <- if (bug == "a") sqrt(theta$t2) else theta$t2
        precision <- 5 + 1 / v
        rnorm(groups, (5 * y + theta$mu / v) / precision, 1 / sqrt(precision))
      }),
      mu = update("mu", function(theta, y) {
        precision <- 1 + (if (bug == "mu") 2 else 1) * groups / theta$t2
        rnorm(1, sum(theta$a) / theta$t2 / precision, 1 / sqrt(precision))
      }),
      t2 = update("t2", function(theta, y) {
        centre <- if (bug == "t2") mean(theta$a) else theta$mu
        1 / rgamma(1, 3 + groups / 2, 3 + sum((theta$a - centre)^2) / 2)
      })
    ),
    # The draw of `mu` with `a` integrated out.
    collapsed = update("mu", function(theta, y) {
      v <- theta$t2 + 1 / 5
      precision <- 1 + groups / v
      rnorm(1, sum(y) / v / precision, 1 / sqrt(precision))
    })
  )
}
