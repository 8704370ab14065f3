<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="org.eclipse.jdt.ls.core.delegateCommandHandler">
    <delegateCommandHandler class="rolecall.jdt.RefactorCommand">
      <command id="rolecall.refactor"/>
    </delegateCommandHandler>
  </extension>
</plugin>
