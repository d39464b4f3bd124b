destination: build/site

template:
  bootstrap: 5

home:
  sidebar:
    structure: [license, citation, authors]

reference:
  - title: Overview
    contents: [mcmclab-package, distribution]
  - title: Building distributions
    contents:
      - std_normal
      - starts_with("transform")
      - mix
      - directional_weight
      - priors
      - prior_normal
      - prior_categorical
      - prior_wishart
      - target_catalog
      - target_custom
      - target_reference
      - unwrap_draws
      - variable_names
      - as_stan
  - title: Posteriors with exact truth
    contents:
      - has_concept("posteriors")
  - title: Using distributions
    contents:
      - log_density
      - sample_random
      - sobol_points
      - expectation
      - exact_moments
      - marginal_cdf
      - hdr_levels
      - plot.mcmclab_distribution
  - title: Densities, tails, quantiles and draws
    contents:
      - dtruncnorm
      - etruncnorm
      - dhnorm
      - dhcauchy
      - dht
      - dinvgauss
      - dgig
      - dpg
      - pgdraw
      - dinv_gamma
      - ddirichlet
      - rcat_log
      - dmvn_canonical
      - dinv_wishart
      - rregression
  - title: Checking samplers
    contents:
      - starts_with("check_")
      - expect_passes
      - mcmclab_check
      - matches("^plot.*(check|calibration)")
      - benchmark_sampler
  - title: Samplers to learn from
    contents:
      - new_kernel
      - run_chain
      - reference_samplers
      - record_chain
      - plot.mcmclab_record
      - animate_chain
      - wrong_kernel
      - mystery_kernel
