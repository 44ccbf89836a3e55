frameloom_add_folders(c frei0r python)
