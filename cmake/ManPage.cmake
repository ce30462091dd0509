# cmake -DPROGRAM=... -DPAGE=... -P ManPage.cmake writes the man page, whose commands are the program's own help.
set(commands "")
foreach(command view build render info probe bench doctor)
  execute_process(COMMAND "${PROGRAM}" ${command} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  string(STRIP "${help}" help)
  string(REPLACE "-" "\\-" help "${help}")
  # An option, and then what it does, which is on the next line if the option is long.
  string(REGEX REPLACE "\n  (([^ \n]+ )*[^ \n]+)[ \n][ \n]+" "\n.TP\n.B \\1\n" help "${help}")
  string(REGEX REPLACE "\n+(Positionals|Options):" "" help "${help}")
  string(REPLACE "\nUsage: " ":\n.br\n.B " help "${help}")
  string(APPEND commands ".SS ${command}\n${help}\n")
endforeach()
configure_file("${CMAKE_CURRENT_LIST_DIR}/../assets/heightstack.1.in" "${PAGE}" @ONLY)
