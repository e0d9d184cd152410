<?xml version="1.0" encoding="UTF-8"?>
<!-- Train.java's dependencies, with ND4J's AVX2 build for Linux. `./dev demo-nd4j` takes its class path from here.
     With -Ddyad.repository=file:///path/to/dyad/build/maven, Dyad is among them. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>train</artifactId>
  <version>1</version>

  <properties>
    <nd4j.version>1.0.0-M2.1</nd4j.version>
  </properties>

  <dependencies>
    <dependency><groupId>org.deeplearning4j</groupId><artifactId>deeplearning4j-nn</artifactId><version>${nd4j.version}</version></dependency>
    <dependency><groupId>org.nd4j</groupId><artifactId>nd4j-native</artifactId><version>${nd4j.version}</version></dependency>
    <dependency>
      <groupId>org.nd4j</groupId><artifactId>nd4j-native</artifactId><version>${nd4j.version}</version>
      <classifier>linux-x86_64-avx2</classifier>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId><artifactId>openblas</artifactId><version>0.3.19-1.5.7</version>
      <classifier>linux-x86_64</classifier>
    </dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-nop</artifactId><version>1.7.21</version></dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>dyad</id>
      <activation>
        <property><name>dyad.repository</name></property>
      </activation>
      <repositories>
        <repository><id>dyad</id><url>${dyad.repository}</url></repository>
      </repositories>
      <dependencies>
        <dependency><groupId>dyad</groupId><artifactId>dyad-nd4j</artifactId><version>0.2.0</version></dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
