find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Vulkan REQUIRED)
# With libplacebo the loader is linked by its bare name, since that prefix may have one that hides the system's.
frameloom_add_program(chain_benchmarks SOURCES main.cpp cases.cpp copy_kernel.cpp floors.cpp resident_chain.cpp
    LIBRARIES frameloom::effects frameloom::loaders frameloom::video frameloom::shader frameloom::steps CLI11::CLI11
              fmt::fmt $<IF:$<TARGET_EXISTS:frameloom_placebo>,vulkan,Vulkan::Vulkan>)
frameloom_use_private_headers(chain_benchmarks)
if(TARGET frameloom_placebo)
    target_sources(chain_benchmarks PRIVATE peer.cpp)
    target_compile_definitions(chain_benchmarks PRIVATE FRAMELOOM_HAS_PEER)
    target_link_libraries(chain_benchmarks PRIVATE frameloom_placebo)
endif()
