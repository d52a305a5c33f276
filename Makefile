# Short names for CMake's commands.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

.PHONY: all demo test test-sanitized lint bench clean

all:
	@scripts/packages build
	cmake -S . -B build -DCMAKE_BUILD_TYPE=Release
	cmake --build build -j $(JOBS) --target troth

demo: all
	build/troth check examples/pnaws/pnaws.puml

test:
	@scripts/packages build test
	cmake -S . -B build -DCMAKE_BUILD_TYPE=Release -DTROTH_TESTS=ON -DTROTH_WERROR=ON
	cmake --build build -j $(JOBS)
	ctest --test-dir build -j $(JOBS) --output-on-failure

test-sanitized:
	@scripts/packages build test
	cmake -S . -B build-san -DTROTH_TESTS=ON -DTROTH_SANITIZE=address,undefined
	cmake --build build-san -j $(JOBS)
	ctest --test-dir build-san -j $(JOBS) --output-on-failure

lint:
	@scripts/packages build test lint
	cmake -S . -B build -DTROTH_TESTS=ON -DTROTH_WERROR=ON
	scripts/lint $(JOBS)

bench: all
	bench/run

clean:
	rm -rf build build-san
