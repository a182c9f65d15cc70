# Adds the hooks of the instrumented variant, and what makes them link and count alike under GCC and Clang.

# Puts `cppbench instrument <step>` before the target's compiler launcher.
function(_cppbench_prepend_launcher target language step)
  set(property ${language}_COMPILER_LAUNCHER)
  get_property(launcher TARGET ${target} PROPERTY ${property})
  set_property(TARGET ${target} PROPERTY ${property} "${CPPBENCH_HELPER}" instrument ${step} ${launcher})
endfunction()

# Compiles the target's sources of one language with hooks.
function(_cppbench_add_hooks target language)
  get_target_property(directory ${target} BINARY_DIR)
  get_directory_property(compiler DIRECTORY "${directory}" DEFINITION CMAKE_${language}_COMPILER_ID)
  string(REPLACE ">" "$<ANGLE-R>" options "${_CPPBENCH_EXCLUDE_PATHS}")
  list(TRANSFORM options PREPEND -DCPPBENCH_EXCLUDED_PATH=) # for the launcher
  list(APPEND options -finstrument-functions)
  if(compiler STREQUAL "GNU")
    list(
      APPEND
      options
      -fno-defer-pop # the probe compares stack pointers
      -fno-lto # it changes no count, and the launcher reads the objects
      -finstrument-functions-exclude-function-list=__static_initialization_and_destruction_
      -finstrument-functions-exclude-function-list=_GLOBAL__sub_)
    if(language STREQUAL "C")
      _cppbench_prepend_launcher(${target} C gcc)
    else()
      # Or a call of a constexpr function with constant arguments would be worked out, and not counted.
      list(APPEND options -fno-inline)
      _cppbench_prepend_launcher(${target} CXX g++)
    endif()
  elseif(compiler MATCHES "Clang|IntelLLVM")
    # Without this, glibc's headers give atoi and the like bodies of which only some calls would be counted.
    list(APPEND options -D__NO_INLINE__)
    _cppbench_prepend_launcher(${target} ${language} clang)
  endif()
  list(TRANSFORM options REPLACE "(.+)" "$<$<COMPILE_LANGUAGE:${language}>:\\1>")
  target_compile_options(${target} PRIVATE ${options})
endfunction()

# Any binary may come to hold hooked code, by linking a static library, so each one gets the shim.
function(_cppbench_link_shim executable)
  get_property(done GLOBAL PROPERTY _CPPBENCH_SHIM_LINKED)
  if(done)
    return()
  endif()
  set_property(GLOBAL PROPERTY _CPPBENCH_SHIM_LINKED TRUE)

  set(wrapped setjmp _setjmp sigsetjmp __sigsetjmp longjmp _longjmp siglongjmp __longjmp_chk vfork)
  list(TRANSFORM wrapped PREPEND "LINKER:--wrap=")
  _cppbench_compiled_targets(targets)
  set(binaries "")
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
      list(APPEND binaries ${target})
      target_link_options(${target} PRIVATE ${wrapped})
    endif()
  endforeach()
  _cppbench_link_runtime(${executable} SOURCES probe/hooks/shim/*.cpp FLAGS -fPIC INTO ${binaries})
endfunction()

# Gives hooks to the targets that follow the executable. A target may be named again for another executable.
function(_cppbench_instrument executable)
  _cppbench_link_shim(${executable})
  # The probe reads the PLT's slots, to learn which function an entry stands for.
  target_link_options(${executable} PRIVATE -Wl,-z,now)
  foreach(target IN LISTS ARGN)
    get_target_property(done ${target} _CPPBENCH_HOOKED)
    if(NOT done)
      set_target_properties(${target} PROPERTIES _CPPBENCH_HOOKED TRUE)
      _cppbench_add_hooks(${target} C)
      _cppbench_add_hooks(${target} CXX)
      set(options -finstrument-functions -fno-defer-pop)
      target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${options}>")
    endif()
  endforeach()
endfunction()
