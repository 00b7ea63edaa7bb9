add_library(riffle_c context.cpp dense_products.cpp graphs.cpp matrices.cpp segments.cpp sparse_results.cpp)
add_library(Riffle::c ALIAS riffle_c)
target_link_libraries(riffle_c PRIVATE riffle)
target_include_directories(riffle_c INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(riffle_c PROPERTIES EXPORT_NAME c POSITION_INDEPENDENT_CODE ON)
# This code only passes arguments on, once for each type. More optimisation would buy nothing but build time.
target_compile_options(riffle_c PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
riffle_enable_warnings(riffle_c)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT RIFFLE_INSTALL)
  set_target_properties(riffle_c PROPERTIES EXCLUDE_FROM_ALL ON) # Built only if the parent links it.
endif()
