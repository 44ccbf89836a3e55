frameloom_add_folders(graph planning chains program)
