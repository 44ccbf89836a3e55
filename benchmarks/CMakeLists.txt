frameloom_add_folders(graph backend planning chains program)
