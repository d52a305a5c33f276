#!/usr/bin/env bash
# Models large enough for cases, fronts and the race of orders. The verdicts at the smallest size of
# each family are also MCMAS's, and every trace is replayed.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh
# shellcheck source=tests/ispl/answers.sh
source "$project/tests/ispl/answers.sh"

expect_family() {
    bash "$project/bench/families/$1" "$2" >model.ispl
    expect_answer model.ispl ok "$3" "$4" -c 1 -k -a
}

expect_family cryptographers 5 $((4 * 6 << 5)) TT
expect_family cryptographers 40 $((4 * 41 << 40)) TT
expect_family tricks 6 1071 FTTF
expect_family contract 3 2913 TFTTTT

# No order can hold this relation for every deck, but only its cuts and their mirror images occur.
expect_family cuts 4 $((2 * 2 * 4)) TTFTF
expect_family cuts 12 $((2 * 2 * 12)) TTFTF

# Interleaving the digits of so many related numbers would make every diagram vast.
expect_family ring 9 68977 TTT

expect_family scheduled 4 37147 TTFTT
expect_family scheduled 30 - TTFTT

# A counter's carries are saturated, so a range of a billion takes no billion steps.
cat >counter.ispl <<'END'
Agent P
  Vars: x : 0..1000000000; end Vars Actions = {go}; Protocol: Other : {go}; end Protocol
  Evolution: x = x + 1 if x < 1000000000; end Evolution
end Agent
Evaluation top if P.x = 1000000000; end Evaluation
InitStates P.x = 0; end InitStates
Formulae AG EF top; end Formulae
END
expect_answer counter.ispl ok 1000000001 T

# Goals so large that a short win is tried first. The Environment can keep y at 0, but must count.
cat >product.ispl <<'END'
Agent Environment
  Vars: x : 0..63; y : 0..63; z : 0..4095; end Vars
  Actions = {a, b, c}; Protocol: Other : {a, b, c}; end Protocol
  Evolution:
    x = x + 1 if Action = a and x < 63;
    y = y + 1 if Action = b and y < 63;
    z = z + 1 if Action = c and z < 4095;
  end Evolution
end Agent
Agent P
  Vars: idle : boolean; end Vars Actions = {go}; Protocol: Other : {go}; end Protocol
  Evolution: idle = true if idle = true; end Evolution
end Agent
Evaluation
  product if Environment.x * Environment.y = Environment.z + 1;
  second if Environment.x + Environment.y + Environment.z = 2;
end Evaluation
InitStates Environment.x = 0 and Environment.y = 0 and Environment.z = 0 and P.idle = true; end InitStates
Groups g = {P}; end Groups
Formulae <g>F product; <g>F (product or second); end Formulae
END
expect_answer product.ispl ok $((1 << 24)) FT
