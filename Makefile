# Everything that these targets install or write goes under build/.

VERSION := $(shell sed -n 's/^Version: //p' DESCRIPTION)
BUILD := $(CURDIR)/build
TARBALL := mcmclab_$(VERSION).tar.gz
SOURCES := DESCRIPTION NAMESPACE configure cleanup \
  $(shell find $(wildcard R src inst man tools) ! -name '*.o' ! -name '*.so')
C_FILES := $(wildcard src/*.[ch] src/*/*.[ch] src/*/*/*.[ch] tools/*.c \
  inst/include/*.h scripts/platforms/*.c bench/*.c)

# R runs make itself, and must not inherit -j or --output-sync from this one.
unexport MAKEFLAGS

# Missing R packages go to the project's own library.
export R_LIBS := $(BUILD)/library$(if $(R_LIBS),:$(R_LIBS))
QUIETLY := "$(CURDIR)/scripts/quietly"
NEED := mkdir -p build/library && $(QUIETLY) Rscript scripts/install-packages.R

# Each variant of the package has a library of its own: $(call with,VARIANT).
with = R_LIBS="$(BUILD)/$(1):$(R_LIBS)"

NODE := NODE_PATH="$(BUILD)/js/node_modules" node

.PHONY: help demo test test-portable test-windows test-arm test-browser \
  test-stan sanitize strict lint eslint check bench docs \
  performance site clean lintr clang-format clang-tidy imports test-packages suggests

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1:/p' Makefile | \
	  awk -F: '{ printf "make %-14s %s\n", $$1, $$2 }'

demo: build/native/installed ## Judge a right and a wrong sampler, with a picture
	@$(NEED) ggplot2
	@$(call with,native) Rscript scripts/demo.R build/demo.png

test: build/native/installed test-packages ## Run the tests (FILTER=regex for some files, SEED=k for other seeds)
	@MCMCLAB_TEST_SEED=$(or $(SEED),0) TESTTHAT_PARALLEL=true OMP_WAIT_POLICY=passive \
	  $(call with,native) Rscript scripts/test.R native '$(FILTER)'

test-portable: build/portable/installed test-packages ## Test the build without SIMD or threads
	$(call with,portable) Rscript scripts/test.R portable '$(FILTER)'

ON_PLATFORM = make -s -f scripts/platforms/build.mk test PLATFORM=

test-windows: ## Test the laws' C as built by MinGW, under wine
	$(ON_PLATFORM)windows

test-arm: ## Test the laws' C as built for ARM by gcc and clang, under qemu
	$(ON_PLATFORM)arm-gcc
	$(ON_PLATFORM)arm-clang

test-stan: build/native/installed ## Compile and test as_stan()'s code, with rstan or CMDSTAN=dir
	@$(NEED) posterior jsonlite $(if $(CMDSTAN),,rstan)
	$(call with,native) Rscript scripts/test-stan.R

test-browser: build/native/installed build/js/installed ## Press the controls of animate_chain() in chromium
	@$(NEED) htmlwidgets rmarkdown
	$(call with,native) Rscript scripts/browser/pages.R build/browser
	$(NODE) --test scripts/browser/test.js

# R itself is not instrumented, so the runtime is preloaded, and R's own
# allocations that last until exit are not reported as leaks.
sanitize: build/sanitized/installed test-packages ## Test under AddressSanitizer and UBSan
	$(call with,sanitized) LD_PRELOAD="$$(gcc -print-file-name=libasan.so) \
	  $$(gcc -print-file-name=libstdc++.so)" \
	  ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 \
	  UBSAN_OPTIONS=print_stacktrace=1 \
	  Rscript scripts/test.R sanitized '$(FILTER)'

strict: build/strict-gcc/installed build/strict-clang/installed ## Compile with gcc and clang, warnings as errors

lint: lintr clang-format clang-tidy eslint ## Run lintr, clang-format, clang-tidy and eslint

lintr: build/native/installed
	$(NEED) lintr
	$(call with,native) Rscript scripts/lint.R

eslint: build/js/installed
	$(NODE) build/js/node_modules/.bin/eslint --config scripts/eslint.config.js \
	  inst/htmlwidgets scripts

clang-format:
	clang-format --dry-run --Werror $(C_FILES)

clang-tidy:
	printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -I{} clang-tidy --quiet {} -- \
	  -std=gnu99 -Isrc -Iinst/include -DR_NO_REMAP -DSTRICT_R_HEADERS \
	  $$(R CMD config --cppflags | sed 's/-I/-isystem /g')

# The longest job: with no prerequisites, it starts first under `make -j`.
check: ## Run R CMD check --as-cran, without the network
	$(NEED) Imports Suggests
	rm -rf build/check && mkdir -p build/check
	cd build/check && R CMD build "$(CURDIR)" && \
	  _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false \
	  R CMD check --as-cran --no-manual $(TARBALL)
	! grep '^Status:.*WARNING' build/check/mcmclab.Rcheck/00check.log

BENCHED := $(if $(filter 1,$(MCMCLAB_PORTABLE)),portable,native)

bench: build/$(BENCHED)/installed ## Time the package beside its peers (AREA=floors for one area)
	$(NEED) bench withr
	$(call with,$(BENCHED)) OPENBLAS_NUM_THREADS=1 \
	  Rscript bench/run.R '$(or $(AREA),*)' '$(JOB)'

performance: ## Time both builds, and rewrite the figures of docs/performance.md
	$(MAKE) bench
	MCMCLAB_PORTABLE=1 $(MAKE) bench
	$(call with,native) Rscript bench/report.R

docs: imports ## Regenerate NAMESPACE and man/
	$(NEED) roxygen2
	Rscript -e 'roxygen2::roxygenise(load_code = "source")'

site: build/native/installed suggests ## Build the web site in build/site
	$(NEED) pkgdown
	$(call with,native) Rscript -e 'options(pkgdown.internet = FALSE)' -e \
	  'pkgdown::build_site(install = FALSE, new_process = FALSE, preview = FALSE)'

clean: ## Remove what was built, but keep the installed dependencies
	rm -rf $(filter-out build/library,$(wildcard build/*))
	sh cleanup

imports:
	@$(NEED) Imports

# The order keeps two installations from running at once under `make -j`.
test-packages: imports
	@$(NEED) testthat withr ggplot2 posterior

suggests: test-packages
	@$(NEED) Suggests

build/js/installed:
	npm install --prefix $(@D) --no-save --no-package-lock --no-audit --no-fund \
	  eslint@9 @eslint/js@9 globals@16 playwright-core@1.56
	touch $@

# Variants install from a tarball, so that none meets another's object files.
build/$(TARBALL): $(SOURCES)
	@mkdir -p build
	@cd build && $(QUIETLY) R CMD build --no-build-vignettes --no-manual "$(CURDIR)"

build/portable/installed: SETTINGS = MCMCLAB_PORTABLE=1
build/sanitized/installed: SETTINGS = R_MAKEVARS_USER="$(CURDIR)/scripts/sanitize.mk"
build/strict-%/installed: SETTINGS = R_MAKEVARS_USER="$(CURDIR)/scripts/strict.mk" \
  STRICT_CC=$(*:strict-%=%)
build/sanitized/installed: OPTIONS = --no-test-load
build/strict-%/installed: OPTIONS = --libs-only --no-test-load

build/%/installed: build/$(TARBALL) | imports
	@mkdir -p $(@D)
	@$(SETTINGS) $(QUIETLY) R CMD INSTALL --library=$(@D) $(OPTIONS) $<
	@touch $@
