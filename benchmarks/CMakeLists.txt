frameloom_add_folders(graph)
if(FRAMELOOM_GPU)
    frameloom_add_folders(chains)
endif()
