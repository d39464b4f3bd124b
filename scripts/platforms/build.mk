# Builds the package's C for one PLATFORM without R, in build/platforms/PLATFORM.
#
#   make -f scripts/platforms/build.mk PLATFORM=windows test
#
# PLATFORM is windows, arm-gcc, arm-clang, or the name of a native compiler.
# `test` runs the programs of this folder, `time` runs bench/kernels.c twice,
# and `loops` prints the compiler's remarks on the loops that it vectorised.

OUT := build/platforms/$(PLATFORM)
.DEFAULT_GOAL := test

ifeq ($(PLATFORM),windows)
  SHLIB_OPENMP_CFLAGS := -fopenmp
  include src/Makevars.win
  CC := x86_64-w64-mingw32-gcc
  EXE := .exe
  # R's variables come from rmath.c, not from R.dll.
  PKG_CPPFLAGS += -DR_DLL_BUILD
  # Wine's folder links to the root, so it must not lie where R CMD build looks.
  SET_UP := export WINEDEBUG=-all WINEPREFIX="$$(mktemp -d)"; \
    trap 'wineserver --wait; rm -rf "$$WINEPREFIX"' EXIT;
  RUN := wine
else
  PKG_CPPFLAGS := $(shell sed -n 's/^PKG_CPPFLAGS =//p' src/Makevars.in)
  # What configure finds for these compilers.
  PKG_CFLAGS := -fno-math-errno -fno-trapping-math -ftree-vectorize \
    -fopenmp-simd -DMCMCLAB_SIMD_PRAGMAS
  ifeq ($(filter arm-%,$(PLATFORM)),)
    CC := $(PLATFORM)
    PKG_CFLAGS += -DMCMCLAB_CLONES
  else
    CC := $(if $(filter arm-gcc,$(PLATFORM)),aarch64-linux-gnu-gcc,clang \
      --target=aarch64-linux-gnu)
    RUN := qemu-aarch64-static
  endif
endif

REMARKS := $(if $(findstring clang,$(CC)),-Rpass=loop-vectorize -fno-caret-diagnostics,-fopt-info-vec)
FLAGS := -O2 -Isrc -isystem $(shell Rscript -e 'cat(R.home("include"))') \
  $(subst -I../,-I,$(PKG_CPPFLAGS)) $(PKG_CFLAGS) \
  -Wall -Wextra -Wpedantic -Werror
HEADERS := scripts/platforms/build.mk $(wildcard src/*/*.h src/*/*/*.h)
CORE := $(patsubst %.c,$(OUT)/%.o,$(filter-out src/bridge/%, \
  $(wildcard src/*/*.c src/*/*/*.c)))
BRIDGE := $(patsubst %.c,$(OUT)/%.o,$(wildcard src/*.c src/bridge/*.c))
# Each is tested, or else the best below it that this processor has.
LEVELS := $(if $(findstring MCMCLAB_CLONES,$(FLAGS)),avx512 avx2) baseline

.PHONY: test time loops
.SECONDARY:

# The bridge cannot be linked without R, but it has to compile.
test: $(BRIDGE) $(addprefix $(OUT)/scripts/platforms/,elementary$(EXE) laws$(EXE))
	$(SET_UP) for level in $(LEVELS); do \
	  echo "$(PLATFORM), $$level"; export MCMCLAB_INSTRUCTIONS=$$level; \
	  $(RUN) $(OUT)/scripts/platforms/elementary$(EXE) && \
	  $(RUN) $(OUT)/scripts/platforms/laws$(EXE) \
	    "$${MCMCLAB_REFERENCE:-tests/testthat/fixtures}" || exit 1; \
	done

time: $(OUT)/bench/kernels$(EXE)
	$(SET_UP) $(RUN) $< && $(RUN) $<

loops: $(CORE)
	cat $(CORE:.o=.log)

$(OUT)/%.o: %.c $(HEADERS)
	mkdir -p $(@D)
	$(CC) $(FLAGS) $(REMARKS) -c $< -o $@ 2>$(@:.o=.log) || \
	  { grep -v -e remark: -e optimized: -e 'In file' $(@:.o=.log); exit 1; }

# From an archive, a program takes only what it calls, and so needs no BLAS.
$(OUT)/core.a: $(CORE) $(OUT)/scripts/platforms/rmath.o
	rm -f $@ && $(shell $(CC) -print-prog-name=ar) rcs $@ $^

$(OUT)/%$(EXE): $(OUT)/%.o $(OUT)/core.a
	$(CC) -static $^ -lm -o $@
