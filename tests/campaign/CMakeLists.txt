quarkloom_test(campaign quarkloom_test_support nlohmann_json::nlohmann_json HDF5::HDF5)
