if(RIFFLE_BUILD_C)
  add_subdirectory(c)
endif()
