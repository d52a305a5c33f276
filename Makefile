# Short names for CMake's commands.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
FUZZ_SECONDS ?= 600

.PHONY: all demo test test-sanitized test-threads lint deb fuzz bench clean

all:
	@scripts/packages build
	cmake -S . -B build -DCMAKE_BUILD_TYPE=Release
	cmake --build build -j $(JOBS) --target product

demo: all
	build/troth check examples/pnaws/pnaws.puml

test:
	@scripts/packages build test package
	cmake -S . -B build -DCMAKE_BUILD_TYPE=Release -DTROTH_TESTS=ON -DTROTH_WERROR=ON
	cmake --build build -j $(JOBS)
	ctest --test-dir build -j $(JOBS) --output-on-failure

test-sanitized:
	@scripts/packages build test
	cmake -S . -B build-san -DTROTH_TESTS=ON -DTROTH_SANITIZE=address,undefined
	cmake --build build-san -j $(JOBS)
	ctest --test-dir build-san -j $(JOBS) --output-on-failure

test-threads:
	@scripts/packages build test
	cmake -S . -B build-threads -DTROTH_TESTS=ON -DTROTH_SANITIZE=thread
	cmake --build build-threads -j $(JOBS) --target test_threads
	ctest --test-dir build-threads -R '^test_threads$$' --output-on-failure

lint:
	@scripts/packages build test lint
	cmake -S . -B build -DTROTH_TESTS=ON -DTROTH_WERROR=ON
	scripts/lint $(JOBS)

deb: all
	@scripts/packages package
	cpack --config build/CPackConfig.cmake -B build

# Each reader in turn, for FUZZ_SECONDS. TARGETS can name some of them.
fuzz: all
	@scripts/packages test fuzz
	cmake -S . -B build-fuzz -DCMAKE_C_COMPILER=clang-22 \
	    -DTROTH_SANITIZE=fuzzer-no-link,address,undefined
	cmake --build build-fuzz -j $(JOBS) --target fuzzer
	tests/fuzz/seeds build/troth build-fuzz/seeds
	tests/fuzz/run $(FUZZ_SECONDS) $(TARGETS)

bench: all
	bench/run

clean:
	rm -rf build build-san build-threads build-fuzz
