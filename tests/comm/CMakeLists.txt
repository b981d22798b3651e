# Without the tests' support library, so that scripts/test-latest builds it quickly.
quarkloom_test(comm quarkloom::comm)
target_sources(test_comm PRIVATE ../support/temporary_folder.cpp)
