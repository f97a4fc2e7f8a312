; For Inno Setup 6.3 or later. packaging/build compiles this, and defines Version.

[Setup]
AppId=mlegui
AppName=mlegui
AppVersion={#Version}
PrivilegesRequired=lowest
DefaultDirName={autopf}\mlegui
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesAssociations=yes
SourceDir=..\..
OutputDir=dist
OutputBaseFilename=mlegui-{#Version}-windows-setup
SetupIconFile=build\mlegui\mlegui.ico
UninstallDisplayIcon={app}\mlegui.exe
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An earlier version's libraries must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "dist\mlegui\*"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs

[Icons]
Name: "{autoprograms}\mlegui"; Filename: "{app}\mlegui.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.mlegui"; ValueType: string; ValueData: "mlegui.scene"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\mlegui.scene"; ValueType: string; ValueData: "mlegui scene or lesson"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\mlegui.scene\DefaultIcon"; ValueType: string; ValueData: "{app}\mlegui.exe,0"
Root: HKA; Subkey: "Software\Classes\mlegui.scene\shell\open\command"; ValueType: string; ValueData: """{app}\mlegui.exe"" ""%1"""

[Run]
Filename: "{app}\mlegui.exe"; Description: "{cm:LaunchProgram,mlegui}"; Flags: nowait postinstall skipifsilent
