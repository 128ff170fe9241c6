# The extension for VS Code, as build/pucksim.vsix. That is a zip file with a manifest.
set(folder ${CMAKE_CURRENT_BINARY_DIR}/vscode)
configure_file(${CMAKE_CURRENT_LIST_DIR}/package.json ${folder}/extension/package.json @ONLY)
configure_file(${CMAKE_CURRENT_LIST_DIR}/extension.js ${folder}/extension/extension.js COPYONLY)
file(CONFIGURE OUTPUT ${folder}/extension/places.json @ONLY ESCAPE_QUOTES
     CONTENT [[{"folders": ["@CMAKE_INSTALL_FULL_BINDIR@", "@PROJECT_BINARY_DIR@/bin"]}]])
file(CONFIGURE OUTPUT ${folder}/extension.vsixmanifest @ONLY CONTENT [[<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata><Identity Id="pucksim" Version="@PROJECT_VERSION@" Publisher="pucksim"/></Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json"/></Assets>
</PackageManifest>
]])
execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf ${PROJECT_BINARY_DIR}/pucksim.vsix --format=zip
                        extension.vsixmanifest extension
                WORKING_DIRECTORY ${folder} COMMAND_ERROR_IS_FATAL ANY)
