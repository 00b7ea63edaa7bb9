# Turns RIFFLE_TYPES into the macros of <riffle/config.hpp>.
set(RIFFLE_TYPES "double:32:32;float:32:32;complex_double:32:32;double:64:32" CACHE STRING
    "The compiled matrix types, each VALUE:OFFSET_BITS:INDEX_BITS, or all")

set(riffle_types ${RIFFLE_TYPES})
if(riffle_types STREQUAL "all")
  set(riffle_types)
  foreach(value IN ITEMS float double complex_float complex_double)
    list(APPEND riffle_types ${value}:32:32 ${value}:64:32 ${value}:64:64)
  endforeach()
endif()

foreach(type IN LISTS riffle_types)
  if(NOT type MATCHES "^(complex_)?(float|double):(32:32|64:32|64:64)$")
    message(FATAL_ERROR "RIFFLE_TYPES: '${type}' is not float, double, complex_float or complex_double "
                        "followed by :32:32, :64:32 or :64:64")
  endif()
  string(REGEX REPLACE "complex_([a-z]+)" "Complex<\\1>" type "${type}")
  string(REGEX REPLACE ":([0-9]+)" ";std::int\\1_t" type "${type}")
  list(POP_FRONT type value offset index)
  list(APPEND RIFFLE_MATRIX_TYPE_CALLS "X(${value}, ${offset}, ${index})")
  if(NOT value MATCHES "^Complex")
    list(APPEND RIFFLE_REAL_MATRIX_TYPE_CALLS "X(${value}, ${offset}, ${index})")
  endif()
  string(REPLACE float double wide "${value}")
  list(APPEND RIFFLE_PRODUCT_TYPE_CALLS "X(${value}, ${offset}, ${index}, ${value})"
                                        "X(${value}, ${offset}, ${index}, ${wide})")
  list(APPEND RIFFLE_PATTERN_TYPE_CALLS "X(${offset}, ${index})")
  list(APPEND RIFFLE_VALUE_TYPE_CALLS "X(${value})")
  list(APPEND RIFFLE_VALUE_AND_OFFSET_TYPE_CALLS "X(${value}, ${offset})")
endforeach()

foreach(kind IN ITEMS MATRIX REAL_MATRIX PRODUCT PATTERN VALUE VALUE_AND_OFFSET)
  list(REMOVE_DUPLICATES RIFFLE_${kind}_TYPE_CALLS)
  list(JOIN RIFFLE_${kind}_TYPE_CALLS " " RIFFLE_${kind}_TYPE_CALLS)
endforeach()
