# Only in the preset "fuzz". See the script `run`.
foreach(name commands tables traces values)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_libraries(fuzz_${name} PRIVATE pucksim::app)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
