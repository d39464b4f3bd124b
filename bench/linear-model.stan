// A regression with one factor, as target_linear_model() defines it.
data {
  int<lower=1> N;
  int<lower=1> P;
  int<lower=1> J;
  vector[N] y;
  matrix[N, P] X;
  int<lower=1, upper=J> group[N];
  int<lower=0, upper=1> has_sigma;
  vector<lower=0>[has_sigma ? 0 : N] known_sd;
  int<lower=0, upper=1> centered;
  real<lower=0> beta_sd;
  real<lower=0> prior_scale;
}
parameters {
  vector[P] beta;
  vector[J] u;
  vector<lower=0>[has_sigma] sigma;
  real<lower=0> tau;
}
model {
  vector[J] effects = centered ? u : tau * u;
  beta ~ normal(0, beta_sd);
  u ~ normal(0, centered ? tau : 1.0);
  sigma ~ cauchy(0, prior_scale);
  tau ~ cauchy(0, prior_scale);
  if (has_sigma)
    y ~ normal_id_glm(X, effects[group], beta, sigma[1]);
  else
    y ~ normal(X * beta + effects[group], known_sd);
}
