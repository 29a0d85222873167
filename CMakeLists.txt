cmake_minimum_required(VERSION 3.27)
project(monogene CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(TOOLCHAIN_PREFIX "" CACHE PATH "The conda environment that holds the libraries")

if(EMSCRIPTEN)
  include(wasm/toolchain/runtime.cmake)
endif()

# Compiles the sources of each directory as one translation unit, so that they share template instantiations.
function(enable_unity_build target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(GET directory FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# No fused multiply-add, so that native and WebAssembly builds round alike.
add_compile_options(-Wall -Wextra -Wno-sign-compare -Wno-psabi -ffp-contract=off)
if(EMSCRIPTEN)
  # With -msse4.2, Eigen vectorises.
  add_compile_options(-O2 -fno-unroll-loops -DNDEBUG -msimd128 -msse4.2 -mnontrapping-fptoint -fwasm-exceptions)
else()
  # UBSan's checks of every pointer use take a third of the code generation, and ASan reports invalid accesses.
  set(SANITIZERS -fsanitize=address,undefined -fno-sanitize-recover=all
    -fno-sanitize=null,nonnull-attribute,returns-nonnull-attribute,alignment,object-size,pointer-overflow,vptr,function)
  add_compile_options(-O1 -gline-tables-only ${SANITIZERS})
  add_link_options(${SANITIZERS})
endif()

file(GLOB_RECURSE CORE_SOURCES CONFIGURE_DEPENDS wasm/core/*.cpp)
add_library(core STATIC ${CORE_SOURCES})
target_include_directories(core PUBLIC wasm/core)
target_include_directories(core SYSTEM PUBLIC ${TOOLCHAIN_PREFIX}/include ${TOOLCHAIN_PREFIX}/include/eigen3)
target_precompile_headers(core PRIVATE wasm/toolchain/precompiled.hpp)

if(EMSCRIPTEN)
  enable_unity_build(core)
  file(GLOB BINDING_SOURCES CONFIGURE_DEPENDS wasm/bindings/*.cpp)
  add_executable(monogene ${BINDING_SOURCES})
  enable_unity_build(monogene)
  target_link_libraries(monogene core embind runtime)
  target_compile_options(monogene PRIVATE -Oz)
  target_link_options(monogene PRIVATE
    -O3 -msimd128 -fwasm-exceptions -Wno-version-check
    # V8 optimises a function only for its next call, so hot loops must stay in small functions.
    -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20
    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sINCOMING_MODULE_JS_API=instantiateWasm
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0)
else()
  # Large units instrument each template once. File-local names must therefore be unique within the core.
  set_target_properties(core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 100)
  find_package(GTest REQUIRED PATHS ${TOOLCHAIN_PREFIX} NO_DEFAULT_PATH)
  file(GLOB TEST_SOURCES CONFIGURE_DEPENDS tests/core/*.cpp)
  add_executable(core-tests ${TEST_SOURCES})
  enable_unity_build(core-tests)
  target_link_libraries(core-tests core GTest::gtest_main)
  target_compile_definitions(core-tests PRIVATE FIXTURES="${CMAKE_SOURCE_DIR}/tests/reference/fixtures/")
  # Optimising the tests' own code takes longer than it saves.
  target_compile_options(core-tests PRIVATE -O0)

  file(GLOB SCANNER_SOURCES CONFIGURE_DEPENDS wasm/core/table/*scanner.cpp wasm/core/table/grid.cpp
       wasm/core/table/column_extractor.cpp wasm/core/table/text_pool.cpp)
  add_executable(scanner-fuzzer tests/core/fuzz/scanner_fuzzer.cpp ${SCANNER_SOURCES})
  enable_unity_build(scanner-fuzzer)
  target_link_libraries(scanner-fuzzer $<COMPILE_ONLY:core> -fsanitize=fuzzer)
  target_compile_options(scanner-fuzzer PRIVATE -fsanitize=fuzzer)

  add_executable(rdata-fuzzer tests/core/fuzz/rdata_fuzzer.cpp wasm/core/rdata/parser.cpp)
  target_link_libraries(rdata-fuzzer $<COMPILE_ONLY:core> -fsanitize=fuzzer)
  target_compile_options(rdata-fuzzer PRIVATE -fsanitize=fuzzer)
endif()
