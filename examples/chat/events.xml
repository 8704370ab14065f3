<init constructor_name="ServerSocket" instance_id="10"/>
<call method_name="ServerSocket.accept" callee_id="10" return_id="11"/>
<call method_name="Socket.getInputStream" callee_id="11" return_id="1000"/>
<call method_name="ServerSocket.accept" callee_id="10" return_id="12"/>
<call method_name="InputStream.read" callee_id="1000"/>
<call method_name="Socket.getOutputStream" callee_id="11" return_id="1001"/>
<call method_name="OutputStream.write" callee_id="1001"/>
<call method_name="Socket.getInputStream" callee_id="12" return_id="1002"/>
<call method_name="InputStream.read" callee_id="1002"/>
<call method_name="InputStream.read" callee_id="1000"/>
<call method_name="Socket.getOutputStream" callee_id="12" return_id="1003"/>
<call method_name="OutputStream.write" callee_id="1003"/>
