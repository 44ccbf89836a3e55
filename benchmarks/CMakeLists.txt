frameloom_add_folders(graph planning)
if(FRAMELOOM_GPU)
    frameloom_add_folders(chains)
endif()
