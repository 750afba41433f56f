; NSIS's recipe. installer/packing.py gives it the definitions in capitals that are not made here.

Target amd64-unicode
; LZMA would make a smaller download, but takes many minutes.
SetCompressor zlib
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off
ShowInstDetails nevershow
ShowUninstDetails nevershow

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define RECORD "Software\Microsoft\Windows\CurrentVersion\Uninstall\${ID}"
!define CLASSES "Software\Classes"
!define UNINSTALLER "Uninstall ${NAME}.exe"
!define STATUS_FAILED 2
!define STATUS_RUNNING 3

Name "${NAME}"
Caption "Install ${NAME} ${VERSION}"
BrandingText "${NAME} ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${RECORD}" InstallLocation
VIProductVersion "${NUMBERS}"
VIAddVersionKey ProductName "${NAME}"
VIAddVersionKey FileDescription "${NAME} installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "See the folder Licences"

Var Earlier

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_PAGE_HEADER_TEXT "Install ${NAME}"
!define MUI_PAGE_HEADER_SUBTEXT "For you alone, with no administrator needed."
!define MUI_DIRECTORYPAGE_TEXT_TOP "This replaces any earlier version, and keeps your studies and settings.\
  $\n$\nThe program uses Qt, under the GNU LGPL version 3, and other free software. Help > Licences has their terms."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "${NAME} is installed"
!define MUI_FINISHPAGE_TEXT "You will find it in the Start menu. To begin, open it and click a sample."
!define MUI_FINISHPAGE_RUN "$INSTDIR\${WINDOWED}"
!define MUI_FINISHPAGE_RUN_TEXT "Open it now"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your studies, reports and settings are kept, wherever they are."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Stop STATUS TEXT
  MessageBox MB_OK|MB_ICONSTOP "${TEXT}" /SD IDOK
  SetErrorLevel ${STATUS}
  Quit
!macroend

; A program that is running cannot be opened for writing.
!macro RequireClosed PROGRAM
  ${DoWhile} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
        "${NAME} is open. Close it, and then click Retry." /SD IDCANCEL IDRETRY`
      SetErrorLevel ${STATUS_RUNNING}
      Quit
    ${EndIf}
  ${Loop}
!macroend

!macro RequireBothClosed FOLDER
  !insertmacro RequireClosed "${FOLDER}\${WINDOWED}"
  !insertmacro RequireClosed "${FOLDER}\${CONSOLE}"
!macroend

; An ending that another program holds stays its own, and we are offered under "Open with".
!macro Associate SUFFIX TITLE
  WriteRegStr HKCU "${CLASSES}\${ID}${SUFFIX}" "" "${TITLE}"
  WriteRegStr HKCU "${CLASSES}\${ID}${SUFFIX}\DefaultIcon" "" "$INSTDIR\${WINDOWED},0"
  WriteRegStr HKCU "${CLASSES}\${ID}${SUFFIX}\shell\open\command" "" '"$INSTDIR\${WINDOWED}" "%1"'
  WriteRegStr HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" "${ID}${SUFFIX}" ""
  ReadRegStr $0 HKCU "${CLASSES}\${SUFFIX}" ""
  ReadRegStr $1 HKLM "${CLASSES}\${SUFFIX}" ""
  ${If} "$0$1" == ""
    WriteRegStr HKCU "${CLASSES}\${SUFFIX}" "" "${ID}${SUFFIX}"
  ${EndIf}
!macroend

!macro Dissociate SUFFIX TITLE
  DeleteRegKey HKCU "${CLASSES}\${ID}${SUFFIX}"
  DeleteRegValue HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" "${ID}${SUFFIX}"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids"
  ReadRegStr $0 HKCU "${CLASSES}\${SUFFIX}" ""
  ${If} $0 == "${ID}${SUFFIX}"
    DeleteRegValue HKCU "${CLASSES}\${SUFFIX}" ""
  ${EndIf}
  DeleteRegKey /ifempty HKCU "${CLASSES}\${SUFFIX}"
!macroend

!macro TellWindows
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

; It defines the macros EachKindOfFile and RemoveFiles.
!include "${LISTS}"

Function .onInit
  ${IfNot} ${AtLeastBuild} 17763
    !insertmacro Stop ${STATUS_FAILED} "${NAME} needs Windows 10, version 1809, or newer."
  ${EndIf}
  ReadRegStr $Earlier HKCU "${RECORD}" InstallLocation
FunctionEnd

; Its own uninstaller knows which files an earlier version had.
!macro RemoveEarlier FOLDER
  ${If} ${FileExists} "${FOLDER}\${UNINSTALLER}"
    ClearErrors
    ExecWait '"${FOLDER}\${UNINSTALLER}" /S /UPGRADE _?=${FOLDER}' $0
    ${If} ${Errors}
    ${OrIf} $0 <> 0
      !insertmacro Stop ${STATUS_FAILED} "The earlier version could not be removed. Restart the computer and try again."
    ${EndIf}
    Delete "${FOLDER}\${UNINSTALLER}"
    RMDir "${FOLDER}"
  ${EndIf}
!macroend

Section
  ; Among the user's own files, one with a name like ours would be replaced, and later removed.
  ${DirState} $INSTDIR $0
  ${GetFileName} $INSTDIR $1
  ${If} $0 == 1
  ${AndIf} $1 != "${NAME}"
  ${AndIfNot} ${FileExists} "$INSTDIR\${UNINSTALLER}"
    StrCpy $INSTDIR "$INSTDIR\${NAME}"
  ${EndIf}

  ; All that could stop it is tried before anything is removed.
  StrLen $0 $INSTDIR
  ${If} $0 > ${LONGEST_FOLDER}
    !insertmacro Stop ${STATUS_FAILED} "Choose a folder whose path has at most ${LONGEST_FOLDER} characters."
  ${EndIf}
  ClearErrors
  CreateDirectory $INSTDIR
  FileOpen $0 "$INSTDIR\${ID}.trial" w
  ${If} ${Errors}
    !insertmacro Stop ${STATUS_FAILED} "You may not write to $INSTDIR. Install again, and keep the folder that is offered."
  ${EndIf}
  FileClose $0
  Delete "$INSTDIR\${ID}.trial"
  ${If} $Earlier == ""
    StrCpy $Earlier $INSTDIR
  ${EndIf}
  !insertmacro RequireBothClosed $Earlier
  !insertmacro RequireBothClosed $INSTDIR

  DetailPrint "Installing. This takes a minute or two."
  SetDetailsPrint none
  !insertmacro RemoveEarlier $Earlier
  !insertmacro RemoveEarlier $INSTDIR

  ; First, so that an installation that is cut short can be removed or replaced.
  SetOutPath $INSTDIR
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"
  WriteRegStr HKCU "${RECORD}" DisplayName "${NAME}"
  WriteRegStr HKCU "${RECORD}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${RECORD}" DisplayIcon "$INSTDIR\${WINDOWED},0"
  WriteRegStr HKCU "${RECORD}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${RECORD}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${RECORD}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${RECORD}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${RECORD}" NoModify 1
  WriteRegDWORD HKCU "${RECORD}" NoRepair 1

  ; The programs come last, so that half an installation cannot be started.
  File /r /x "${WINDOWED}" /x "${CONSOLE}" "${APPLICATION}/*"
  File "${APPLICATION}/${WINDOWED}" "${APPLICATION}/${CONSOLE}"

  !insertmacro EachKindOfFile Associate
  ; This becomes the program's current folder.
  SetOutPath $PROFILE
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "$INSTDIR\${WINDOWED}"
  nsExec::Exec /TIMEOUT=60000 '"$INSTDIR\${CONSOLE}" _path add'
  Pop $0
  !insertmacro TellWindows
SectionEnd

Section Uninstall
  !insertmacro RequireBothClosed $INSTDIR
  SetDetailsPrint none
  SetOutPath $TEMP
  ; Not waited for without end: a damaged installation must still be removable.
  nsExec::Exec /TIMEOUT=60000 '"$INSTDIR\${CONSOLE}" _path remove'
  Pop $0
  ; By name, and never a whole folder, since studies may have been saved among them.
  !insertmacro RemoveFiles
  Delete "$INSTDIR\${UNINSTALLER}"
  RMDir $INSTDIR

  ; Another copy may have been installed since.
  ReadRegStr $0 HKCU "${RECORD}" InstallLocation
  ${If} $0 == $INSTDIR
    !insertmacro EachKindOfFile Dissociate
    DeleteRegKey HKCU "${RECORD}"
    ; An upgrade keeps the entry, and so the place where the user has pinned it.
    ClearErrors
    ${GetOptions} $CMDLINE /UPGRADE $0
    ${If} ${Errors}
      Delete "$SMPROGRAMS\${NAME}.lnk"
    ${EndIf}
  ${EndIf}
  !insertmacro TellWindows
  SetErrorLevel 0
SectionEnd
