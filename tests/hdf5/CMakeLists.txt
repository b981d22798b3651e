# Without the tests' support library, so that scripts/test-latest builds it quickly.
quarkloom_test(hdf5 quarkloom::io HDF5::HDF5)
target_sources(test_hdf5 PRIVATE ../support/temporary_folder.cpp)
