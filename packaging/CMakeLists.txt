install(TARGETS cppbench RUNTIME DESTINATION bin)
install(TARGETS cppbench-agent RUNTIME DESTINATION libexec/cppbench)
install(DIRECTORY ../cmake ../runtime ../templates DESTINATION share/cppbench)
