# Defines `runtime`, the C and C++ standard libraries of the WebAssembly module.
#
# By default, Emscripten compiles 1,300 sources of its system libraries at the first link, which takes about as long as
# the core. This target links the libc and compiler-rt that the conda package has prebuilt, and compiles only the
# sources of libc++ that the core needs. If the linker reports an undefined `std::` symbol, add its source here.
set(LIBCXX_DIRECTORY ${EMSCRIPTEN_ROOT_PATH}/system/lib/libcxx/src)
set(LIBCXX_SOURCES
  algorithm call_once error_category exception functional hash ios ios.instantiations locale memory new new_helpers
  optional stdexcept string system_error variant vector verbose_abort)
list(TRANSFORM LIBCXX_SOURCES REPLACE ".+" "${LIBCXX_DIRECTORY}/\\0.cpp")

add_library(runtime STATIC ${LIBCXX_SOURCES})
set_target_properties(runtime PROPERTIES CXX_STANDARD 23 UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(runtime PRIVATE ${LIBCXX_DIRECTORY})
# The flags of `class libcxx` in Emscripten's tools/system_libs.py.
target_compile_options(runtime PRIVATE -Oz -fno-inline-functions -fwasm-exceptions -w)
target_compile_definitions(runtime PRIVATE
  LIBCXX_BUILDING_LIBCXXABI=1 _LIBCPP_BUILDING_LIBRARY _LIBCPP_DISABLE_VISIBILITY_ANNOTATIONS __WASM_EXCEPTIONS__)

# libc-debug has the optimisation level of libc, and differs only in keeping its assertions. If a prebuilt library is
# absent, its plain name makes Emscripten compile it.
set(PREBUILT_DIRECTORY ${EMSCRIPTEN_SYSROOT}/lib/wasm32-emscripten)
set(LIBC c)
set(COMPILER_RT compiler_rt)
if(EXISTS ${PREBUILT_DIRECTORY}/libc-debug.a AND EXISTS ${PREBUILT_DIRECTORY}/libcompiler_rt.a)
  set(LIBC ${PREBUILT_DIRECTORY}/libc-debug.a)
  set(COMPILER_RT ${PREBUILT_DIRECTORY}/libcompiler_rt.a)
endif()
target_link_libraries(runtime INTERFACE -nodefaultlibs stubs noexit ${LIBC} malloc ${COMPILER_RT} c++abi unwind)
