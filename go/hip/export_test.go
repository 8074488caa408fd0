package hip

var CurrentDevice = currentDevice
