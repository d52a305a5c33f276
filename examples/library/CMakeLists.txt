# Builds against an installed libtroth: cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 4.4)
project(verdicts LANGUAGES C)

find_package(troth 0.1 REQUIRED)

add_executable(verdicts verdicts.c)
target_link_libraries(verdicts PRIVATE troth::troth)

add_executable(verdicts_static verdicts.c)
target_link_libraries(verdicts_static PRIVATE troth::static)
